#include "launcher.hpp"

#include <algorithm>

#include "cltour/program.hpp"

namespace cltour::gemm {
namespace {

cl_uint as_uint(std::size_t value) {
  return static_cast<cl_uint>(value);
}

// The part that starts at (top, left), and has at most this many rows and columns.
Block cut(const Block& block, std::size_t top, std::size_t left, std::size_t rows,
          std::size_t cols) {
  return {as_uint(block.start + top * block.stride + left * block.step), block.stride, block.step,
          as_uint(std::min(rows, block.rows - top)), as_uint(std::min(cols, block.cols - left))};
}

enum class Then { more, perhaps_nothing };

// Where a kernel puts its sums: in C, or if k is split, in a matrix of its own for each part.
struct Sums {
  const cl::Buffer& buffer;
  Output out;
  Then then;
};

}  // namespace

// The commands of one product, each of which follows the one before on any kind of queue.
class Launcher::Commands {
 public:
  Commands(const cl::CommandQueue& queue, std::vector<cl::Event> waits, ScratchPool& pool)
      : queue_(queue),
        in_order_((queue.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) ==
                  0),
        waits_(std::move(waits)),
        pool_(pool) {}

  // Call it before the first launch that uses the buffer.
  const cl::Buffer& scratch(std::size_t which, std::size_t floats) {
    if (!scratch_) scratch_ = pool_.take(queue_, in_order_, waits_);
    return scratch_->at_least(which, floats, queue_.getInfo<CL_QUEUE_CONTEXT>());
  }

  Sums sums_for(const cl::Buffer& c, const Output& out, std::size_t parts) {
    if (parts == 1) return {c, out, Then::perhaps_nothing};
    const cl_uint m = out.block.rows, n = out.block.cols;
    return {scratch(2, parts * m * n), {{0, n, 1, m, n}}, Then::more};
  }

  void launch(const cl::Kernel& kernel, const Grid& grid, std::size_t across, std::size_t down,
              Then then = Then::perhaps_nothing, std::size_t layers = 1) {
    const cl::NDRange global(parts_of(across, grid.elements[0]) * grid.local[0],
                             parts_of(down, grid.elements[1]) * grid.local[1], layers);
    // An event costs 2 microseconds on NVIDIA, and a queue that keeps order needs only the last.
    const bool needs_event = then == Then::perhaps_nothing || !in_order_;
    queue_.enqueueNDRangeKernel(kernel, cl::NullRange, global, {grid.local[0], grid.local[1], 1},
                                &waits_, needs_event ? &last_ : nullptr);
    waits_.clear();
    if (!in_order_) waits_.push_back(last_);
  }

  cl::Event finish() {
    if (!last_()) queue_.enqueueMarkerWithWaitList(&waits_, &last_);
    if (scratch_) {
      // To release a handle flushes its queue, after which rusticl 22.3's clFinish does not wait.
      if (scratch_->queue() != queue_()) scratch_->queue = queue_;
      scratch_->last_use = last_;
      pool_.put_back(std::move(*scratch_));
    }
    return std::move(last_);
  }

 private:
  const cl::CommandQueue& queue_;
  bool in_order_;
  std::vector<cl::Event> waits_;
  cl::Event last_;
  ScratchPool& pool_;
  std::optional<Scratch> scratch_;
};

Launcher::Launcher(cl::Context context, Target target, std::filesystem::path kernel_folder)
    : context_(std::move(context)),
      target_(std::move(target)),
      kernel_folder_(std::move(kernel_folder)) {}

BuiltPlan Launcher::build(const Plan& plan) {
  std::array<cl::Kernel, 3>& kernels = built_[{plan.kernel, plan.parameters}];
  if (!kernels[0]()) {
    const cl::Program program =
        build_kernels(context_, target_.device, kernel_folder_, plan.kernel, plan.parameters);
    kernels = {make_kernel(program, "multiply"),
               plan.packing ? make_kernel(program, "pack_a") : cl::Kernel(),
               plan.packing ? make_kernel(program, "pack_b") : cl::Kernel()};
  }
  return {plan, kernels[0], kernels[1], kernels[2]};
}

cl::Event Launcher::enqueue(const cl::CommandQueue& queue, BuiltPlan& plan, const Product& product,
                            ScratchPool& pool, const std::vector<cl::Event>& wait_list) {
  Commands commands(queue, wait_list, pool);
  const Block& of_c = product.out.block;
  if (!product.reads_a_and_b()) {
    if (of_c.rows > 0 && of_c.cols > 0)
      add_parts(commands, cl::Buffer(), 0, product.c, {of_c, 0, product.out.beta});
  } else if (plan.packing) {
    enqueue_packed(commands, plan, product);
  } else {
    enqueue_direct(commands, plan, plan.transposed ? transposed(product) : product);
  }
  return commands.finish();
}

void Launcher::enqueue_packed(Commands& commands, BuiltPlan& plan, const Product& p) {
  const Packing& packing = plan.packing.value();
  const auto [m, k, n] = p.shape();
  const Shape most = block_for(packing, p.shape(), target_);
  const std::size_t most_depth = padded(most.k, packing.tile_k);
  const std::size_t bytes_a = padded(most.m, packing.tile_m) * most_depth * packing.a_bytes;
  const std::size_t bytes_b = padded(most.n, packing.tile_n) * most_depth * packing.b_bytes;
  const cl::Buffer& panels_a = commands.scratch(0, bytes_a / sizeof(float));
  const cl::Buffer& panels_b = commands.scratch(1, bytes_b / sizeof(float));
  cl::Kernel &multiply = plan.multiply, &pack_a = plan.pack_a, &pack_b = plan.pack_b;

  for (std::size_t top = 0; top < m; top += most.m) {
    for (std::size_t left = 0; left < n; left += most.n) {
      for (std::size_t first = 0; first < k; first += most.k) {
        const Block a = cut(p.of_a, top, first, most.m, most.k);
        const Block b = cut(p.of_b, first, left, most.k, most.n);
        // Later slabs add to what the first has written.
        const Output out{cut(p.out.block, top, left, most.m, most.n), p.out.alpha,
                         first == 0 ? p.out.beta : 1};
        const cl_uint depth = as_uint(padded(a.cols, packing.tile_k));
        set_args(pack_a, p.a, a, panels_a, depth);
        commands.launch(pack_a, packing.a, padded(a.rows, packing.tile_m), depth, Then::more);
        set_args(pack_b, p.b, b, panels_b, depth);
        commands.launch(pack_b, packing.b, padded(b.cols, packing.tile_n), depth, Then::more);
        const std::size_t parts = parts_of(depth, plan.part_length);
        const Sums sums = commands.sums_for(p.c, out, parts);
        set_args(multiply, panels_a, panels_b, depth, sums.buffer, sums.out);
        if (plan.kernel == "tensor-cores") multiply.setArg(5, p.b), multiply.setArg(6, b);
        commands.launch(multiply, plan.grid, plan.rows_first ? a.rows : b.cols,
                        plan.rows_first ? b.cols : a.rows, sums.then, parts);
        if (parts > 1) add_parts(commands, sums.buffer, parts, p.c, out);
      }
    }
  }
}

void Launcher::enqueue_direct(Commands& commands, BuiltPlan& plan, const Product& p) {
  const auto [m, k, n] = p.shape();
  const auto [tile_n, tile_m] = plan.grid.elements;
  const std::size_t tiles = parts_of(m, tile_m) * parts_of(n, tile_n);
  const std::size_t parts = parts_of(k, plan.part_length);
  const Sums sums = commands.sums_for(p.c, p.out, parts);

  cl::Kernel& multiply = plan.multiply;
  set_args(multiply, p.a, p.of_a, p.b, p.of_b, sums.buffer, sums.out, as_uint(plan.part_length));
  if (plan.kernel == "cpu-direct") {
    multiply.setArg(7, commands.scratch(1, tiles * parts * plan.parameters.at("SCRATCH")));
    multiply.setArg(8, as_uint(tile_m));
    multiply.setArg(9, as_uint(tile_n));
  }
  commands.launch(multiply, {{1, 1}, plan.grid.local}, tiles, parts, sums.then);
  if (parts > 1) add_parts(commands, sums.buffer, parts, p.c, p.out);
}

void Launcher::add_parts(Commands& commands, const cl::Buffer& parts, std::size_t count,
                         const cl::Buffer& c, const Output& out) {
  if (!add_parts_()) {
    add_parts_ = make_kernel(
        build_kernels(context_, target_.device, kernel_folder_, "add-parts", {}), "add_parts");
  }
  const std::size_t group = std::min<std::size_t>(
      {128, target_.group_items,
       add_parts_.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(target_.device)});
  set_args(add_parts_, parts, as_uint(count), c, out);
  commands.launch(add_parts_, {{group, 1}, {group, 1}},
                  std::size_t{out.block.rows} * out.block.cols, 1);
}

}  // namespace cltour::gemm
