#include "matmul.hpp"

using namespace cltour;

namespace {

cl::Buffer followed_by_zeros(const cl::Context& context, std::vector<float> values,
                             std::size_t length) {
  values.resize(length);
  return buffer_from(context, values, CL_MEM_READ_ONLY);
}

}  // namespace

SafeBuffers::SafeBuffers(const cl::Context& context, const Operands& operands, const Size& global,
                         bool no_guard)
    : c_bytes(operands.m() * operands.n() * sizeof(float)) {
  // A guarded kernel needs no room, but sentinels, up to a million, still catch a wrong guard.
  const std::size_t rows = no_guard ? global[1] : std::min(global[1], operands.m() + 1);
  const std::size_t extra_cols = global[0] - operands.n();
  const std::size_t a_length = rows * operands.k();
  const std::size_t b_length = operands.k() * operands.n() + extra_cols;
  const std::size_t c_reach = global[1] * operands.n() + extra_cols;
  const std::size_t c_length =
      (no_guard ? c_reach : std::min(c_reach, c_bytes / sizeof(float) + (1 << 20))) + 1;

  const auto bytes = [](std::size_t length) { return static_cast<double>(length * sizeof(float)); };
  check_buffers_fit({bytes(a_length), bytes(b_length), bytes(c_length)},
                    context.getInfo<CL_CONTEXT_DEVICES>().front(), "the padded launch");
  a = followed_by_zeros(context, operands.a.values, a_length);
  b = followed_by_zeros(context, operands.b.values, b_length);
  c = buffer_from(context, poisoned(c_length));
}

std::vector<float> SafeBuffers::read_sentinels(const cl::CommandQueue& queue) const {
  std::vector<float> sentinels((c.getInfo<CL_MEM_SIZE>() - c_bytes) / sizeof(float));
  queue.enqueueReadBuffer(c, CL_TRUE, c_bytes, bytes_of(sentinels), sentinels.data());
  return sentinels;
}
