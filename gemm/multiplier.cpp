#include "gemm/multiplier.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cltour/program.hpp"

namespace cltour::gemm {
namespace {

cl_uint as_uint(std::size_t value) {
  return static_cast<cl_uint>(value);
}

}  // namespace

Multiplier::Multiplier(const cl::CommandQueue& queue, const Choice& choice,
                       const CommonOptions& options)
    : queue_(queue), layout_(choice.step->layout(choice.parameters)) {
  std::string file = fmt::format("gemm/{}.cl", choice.step->name);
  std::ranges::replace(file, '-', '_');
  const cl::Program program = build_program(queue.getInfo<CL_QUEUE_CONTEXT>(), options.kernel(file),
                                            format_parameters(choice.parameters, "-D "));
  multiply_ = make_kernel(program, "multiply");
  if (layout_.packing) {
    pack_a_ = make_kernel(program, "pack_a");
    pack_b_ = make_kernel(program, "pack_b");
  }
}

std::array<cl::Event, 2> Multiplier::enqueue(const Buffers& buffers, const Shape& shape) {
  const auto [m, k, n] = shape;
  events_ = {};
  if (!layout_.packing) {
    set_args(multiply_, buffers.a, buffers.b, buffers.c, as_uint(m), as_uint(k), as_uint(n));
    launch_over_c(m, n);
    return events_;
  }

  const Shape most = block_shape(shape);
  for (std::size_t row = 0; row < m; row += most.m) {
    for (std::size_t col = 0; col < n; col += most.n) {
      for (std::size_t i = 0; i < k; i += most.k) {
        const cl_uint rows = as_uint(std::min(most.m, m - row));
        const cl_uint depth = as_uint(std::min(most.k, k - i));
        const cl_uint cols = as_uint(std::min(most.n, n - col));
        multiply_block(buffers, {as_uint(row * k + i), as_uint(k), rows, depth},
                       {as_uint(i * n + col), as_uint(n), depth, cols},
                       {as_uint(row * n + col), as_uint(n), rows, cols}, i > 0);
      }
    }
  }
  return events_;
}

// Usually the whole product. But padding can make a thin matrix a hundred times larger, and then
// the longest side is halved until the packed copies are small enough.
Shape Multiplier::block_shape(const Shape& shape) const {
  const Packing& packing = *layout_.packing;
  const std::size_t matrices = shape.m * shape.k + shape.k * shape.n + shape.m * shape.n;
  const std::size_t largest =
      queue_.getInfo<CL_QUEUE_DEVICE>().getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
  const std::size_t allowed =
      std::min({std::max(matrices / 4 * 3, scratch_allowance / sizeof(float)),
                largest / sizeof(float), max_extent});

  Shape block = shape;
  block.k = divide_up(shape.k, divide_up(shape.k, packing.most_k));  // Slabs of equal depth.
  const auto packed = [&] {
    return (round_up(block.m, packing.tile_m) + round_up(block.n, packing.tile_n)) *
           round_up(block.k, packing.tile_k);
  };
  while (packed() > allowed) {
    std::size_t& longest = block.k >= std::max(block.m, block.n) ? block.k
                           : block.m > block.n                   ? block.m
                                                                 : block.n;
    longest = divide_up(longest, 2);
  }
  return block;
}

void Multiplier::multiply_block(const Buffers& buffers, const Block& a, const Block& b,
                                const Block& c, bool adding) {
  const Packing& packing = *layout_.packing;
  const std::size_t rows = round_up(c.rows, packing.tile_m);
  const std::size_t cols = round_up(c.cols, packing.tile_n);
  const cl_uint depth = as_uint(round_up(a.cols, packing.tile_k));
  reserve(panels_a_, rows * depth);
  reserve(panels_b_, cols * depth);

  set_args(pack_a_, buffers.a, a, panels_a_, depth);
  launch(pack_a_, packing.a, rows, depth);
  set_args(pack_b_, buffers.b, b, panels_b_, depth);
  launch(pack_b_, packing.b, cols, depth);
  set_args(multiply_, panels_a_, panels_b_, depth, buffers.c, c, cl_uint{adding});
  launch_over_c(c.rows, c.cols);
}

void Multiplier::reserve(cl::Buffer& scratch, std::size_t floats) const {
  if (scratch() && scratch.getInfo<CL_MEM_SIZE>() >= floats * sizeof(float)) return;
  scratch =
      cl::Buffer(queue_.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, floats * sizeof(float));
}

std::size_t Multiplier::scratch_bytes() const {
  return panels_a_() ? panels_a_.getInfo<CL_MEM_SIZE>() + panels_b_.getInfo<CL_MEM_SIZE>() : 0;
}

void Multiplier::launch_over_c(std::size_t rows, std::size_t cols) {
  launch(multiply_, layout_.grid, layout_.rows_first ? rows : cols,
         layout_.rows_first ? cols : rows);
}

void Multiplier::launch(const cl::Kernel& kernel, const Grid& grid, std::size_t across,
                        std::size_t down) {
  const cl::NDRange global(divide_up(across, grid.elements[0]) * grid.local[0],
                           divide_up(down, grid.elements[1]) * grid.local[1]);
  cl::Event event;
  queue_.enqueueNDRangeKernel(kernel, cl::NullRange, global, to_range(grid.local), nullptr, &event);
  events_ = {events_[0]() ? events_[0] : event, event};
}

}  // namespace cltour::gemm
