#include "gemm/multiplier.hpp"

#include <algorithm>

#include "cltour/program.hpp"

namespace cltour::gemm {
namespace {

cl_uint as_uint(std::size_t value) {
  return static_cast<cl_uint>(value);
}

// The slabs of k have equal depth.
Shape first_slab(const Packing& packing, const Shape& shape) {
  return {shape.m, parts_of(shape.k, parts_of(shape.k, packing.most_k)), shape.n};
}

}  // namespace

std::optional<Shape> block_for(const Packing& packing, const Shape& shape, const cl::Device& device,
                               std::size_t allowance) {
  const std::size_t matrices = shape.m * shape.k + shape.k * shape.n + shape.m * shape.n;
  const std::size_t largest = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
  const std::size_t allowed = std::min(
      {std::max(matrices / 4 * 3, allowance / sizeof(float)), largest / sizeof(float), unlimited});

  Shape block = first_slab(packing, shape);
  const auto fits = [&] {
    return (padded(block.m, packing.tile_m) + padded(block.n, packing.tile_n)) *
               padded(block.k, packing.tile_k) <=
           allowed;
  };
  if (fits()) return std::nullopt;
  while (!fits()) {
    std::size_t& longest = block.k >= std::max(block.m, block.n) ? block.k
                           : block.m > block.n                   ? block.m
                                                                 : block.n;
    longest = parts_of(longest, 2);
  }
  return block;
}

Multiplier::Multiplier(const cl::CommandQueue& queue, const Variant& variant,
                       const std::filesystem::path& kernel_folder)
    : queue_(queue), layout_(variant.step->layout(variant.parameters)) {
  const cl::Program program = build_variant(variant, queue, kernel_folder);
  multiply_ = make_kernel(program, "multiply");
  if (layout_.packing) {
    pack_a_ = make_kernel(program, "pack_a");
    pack_b_ = make_kernel(program, "pack_b");
  }
}

std::vector<cl::Event> Multiplier::enqueue(const Buffers& buffers, const Shape& shape) {
  const auto [m, k, n] = shape;
  events_.clear();
  if (!layout_.packing) {
    set_args(multiply_, buffers.a, buffers.b, buffers.c, as_uint(m), as_uint(k), as_uint(n));
    launch_over_c(m, n);
    return events_;
  }

  const Shape most =
      block_for(*layout_.packing, shape, queue_.getInfo<CL_QUEUE_DEVICE>(), scratch_allowance)
          .value_or(first_slab(*layout_.packing, shape));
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

void Multiplier::multiply_block(const Buffers& buffers, const Block& a, const Block& b,
                                const Block& c, bool adding) {
  const Packing& packing = *layout_.packing;
  const std::size_t rows = padded(c.rows, packing.tile_m);
  const std::size_t cols = padded(c.cols, packing.tile_n);
  const cl_uint depth = as_uint(padded(a.cols, packing.tile_k));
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

void Multiplier::launch_over_c(std::size_t rows, std::size_t cols) {
  launch(multiply_, layout_.grid, layout_.rows_first ? rows : cols,
         layout_.rows_first ? cols : rows);
}

void Multiplier::launch(const cl::Kernel& kernel, const Grid& grid, std::size_t across,
                        std::size_t down) {
  const cl::NDRange global(parts_of(across, grid.elements[0]) * grid.local[0],
                           parts_of(down, grid.elements[1]) * grid.local[1]);
  const cl::NDRange local(grid.local[0], grid.local[1]);
  queue_.enqueueNDRangeKernel(kernel, cl::NullRange, global, local, nullptr,
                              &events_.emplace_back());
}

}  // namespace cltour::gemm
