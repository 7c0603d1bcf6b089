#include "product.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <optional>

#include "cltour/errors.hpp"

namespace cltour::gemm {
namespace {

template <typename... Values>
void refuse_if(bool wrong, fmt::format_string<const Values&...> message, const Values&... values) {
  if (wrong) throw Error(Failure::bad_input, fmt::format(message, values...));
}

Block checked_block(char name, const MatrixView& view) {
  const std::size_t stride = view.stride == 0 ? view.cols : view.stride;
  refuse_if(std::max({view.rows, view.cols, stride, view.offset}) > unlimited,
            "{} is {} by {}, with stride {} and offset {}, and none of those may be more than {}",
            name, view.rows, view.cols, stride, view.offset, unlimited);
  refuse_if(stride < view.cols, "{} has {} columns as stored, so its stride cannot be {}", name,
            view.cols, stride);
  if (view.rows > 0 && view.cols > 0) {
    refuse_if(!view.buffer(), "{} is {} by {}, and has no buffer", name, view.rows, view.cols);
    const cl_ulong end = view.offset + cl_ulong{view.rows - 1} * stride + view.cols;
    const cl_ulong floats = view.buffer.getInfo<CL_MEM_SIZE>() / sizeof(float);
    refuse_if(end > std::min<cl_ulong>(floats, unlimited),
              "{} is {} by {}, with stride {} and offset {}, so it needs {} floats, and {} {}",
              name, view.rows, view.cols, stride, view.offset, end,
              end > floats ? "its buffer holds" : "the limit is",
              end > floats ? floats : unlimited);
  }
  const Block block{static_cast<cl_uint>(view.offset), static_cast<cl_uint>(stride), 1,
                    static_cast<cl_uint>(view.rows), static_cast<cl_uint>(view.cols)};
  return view.transposed ? transposed(block) : block;
}

// Where a view's rows lie, in bytes, in the buffer from which its own may have been cut.
struct StoredRows {
  cl_mem whole_buffer;  // Null if it uses the host's memory, which other buffers may use too.
  cl_ulong first, pitch, width, count;

  cl_ulong end() const { return first + (count - 1) * pitch + width; }
};

StoredRows stored_rows(const MatrixView& view) {
  cl_mem parent = nullptr;
  view.buffer.getInfo(CL_MEM_ASSOCIATED_MEMOBJECT, &parent);
  const cl::Buffer whole = parent ? cl::Buffer(parent, true) : view.buffer;
  const bool on_host = (whole.getInfo<CL_MEM_FLAGS>() & CL_MEM_USE_HOST_PTR) != 0;
  const auto base = on_host ? std::bit_cast<std::uintptr_t>(whole.getInfo<CL_MEM_HOST_PTR>()) : 0;
  return {on_host ? nullptr : whole(),
          base + view.buffer.getInfo<CL_MEM_OFFSET>() + view.offset * sizeof(float),
          std::max(view.stride, view.cols) * sizeof(float), view.cols * sizeof(float), view.rows};
}

// Views that only interleave, such as the left and right halves of one matrix, share nothing.
std::optional<cl_ulong> shared_byte(StoredRows few, StoredRows many) {
  if (few.whole_buffer != many.whole_buffer) return std::nullopt;
  if (few.count > many.count) std::swap(few, many);
  const cl_ulong end = std::min(few.end(), many.end());
  for (cl_ulong start = few.first; start < end; start += few.pitch) {
    // The first of the other's bytes that does not lie before this row.
    cl_ulong byte = std::max(start, many.first);
    const cl_ulong in_row = (byte - many.first) % many.pitch;
    if (in_row >= many.width) byte += many.pitch - in_row;
    if (byte < start + few.width) return byte;
  }
  return std::nullopt;
}

void refuse_overlap(char name, const MatrixView& input, const MatrixView& c) {
  const StoredRows of_c = stored_rows(c);
  const std::optional<cl_ulong> byte = shared_byte(stored_rows(input), of_c);
  if (!byte) return;
  const cl_ulong from_c = *byte - of_c.first;
  throw Error(Failure::bad_input,
              fmt::format("C's element in row {}, column {}, as stored, is also one of {}'s, but a "
                          "product cannot be done in place",
                          from_c / of_c.pitch, from_c % of_c.pitch / sizeof(float), name));
}

}  // namespace

Product checked_product(const MatrixView& a, const MatrixView& b, const MatrixView& c, float alpha,
                        float beta) {
  const Block of_a = checked_block('A', a), of_b = checked_block('B', b);
  const Block of_c = checked_block('C', c);
  const auto after = [](const MatrixView& view) { return view.transposed ? ", transposed," : ""; };
  refuse_if(of_a.cols != of_b.rows,
            "A{} is {} by {} and B{} is {} by {}, but A must have as many columns as B has rows",
            after(a), of_a.rows, of_a.cols, after(b), of_b.rows, of_b.cols);
  refuse_if(of_c.rows != of_a.rows || of_c.cols != of_b.cols,
            "A B is {} by {}, but C{} is {} by {}", of_a.rows, of_b.cols, after(c), of_c.rows,
            of_c.cols);
  const Product product{a.buffer, b.buffer, c.buffer, of_a, of_b, {of_c, alpha, beta}};
  if (product.reads_a_and_b()) {
    refuse_overlap('A', a, c);
    refuse_overlap('B', b, c);
  }
  return c.transposed ? transposed(product) : product;
}

}  // namespace cltour::gemm
