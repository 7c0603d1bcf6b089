#include "scratch.hpp"

#include <algorithm>

namespace cltour::gemm {

const cl::Buffer& Scratch::at_least(std::size_t which, std::size_t floats,
                                    const cl::Context& context) {
  cl::Buffer& buffer = buffers.at(which);
  if (!buffer() || buffer.getInfo<CL_MEM_SIZE>() < floats * sizeof(float))
    buffer = cl::Buffer(context, CL_MEM_READ_WRITE, floats * sizeof(float));
  return buffer;
}

Scratch ScratchPool::take(const cl::CommandQueue& queue, bool in_order,
                          std::vector<cl::Event>& waits) {
  const auto comes_first_anyway = [&](const Scratch& one) {
    return (in_order && one.queue() == queue()) ||
           std::ranges::any_of(waits,
                               [&](const cl::Event& event) { return event() == one.last_use(); });
  };
  auto found = std::ranges::find_if(kept_, comes_first_anyway);
  if (found == kept_.end()) {
    found = std::ranges::find_if(kept_, [](const Scratch& one) {
      return one.last_use.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() == CL_COMPLETE;
    });
    if (found == kept_.end()) return {};
    // By the specification, to see that a command is complete orders nothing. A wait list does.
    waits.push_back(found->last_use);
  }
  Scratch scratch = std::move(*found);
  kept_.erase(found);
  return scratch;
}

void ScratchPool::put_back(Scratch scratch) {
  constexpr std::size_t most_kept = 4;
  // OpenCL frees a released buffer only when its commands have finished.
  if (kept_.size() == most_kept) kept_.erase(kept_.begin());
  kept_.push_back(std::move(scratch));
}

}  // namespace cltour::gemm
