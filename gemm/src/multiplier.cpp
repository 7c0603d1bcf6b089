#include "gemm/multiplier.hpp"

#include <algorithm>

#include "cltour/errors.hpp"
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
class Multiplier::Commands {
 public:
  Commands(const cl::CommandQueue& queue, std::vector<cl::Event> waits, ScratchPool& pool)
      : queue_(queue),
        properties_(queue.getInfo<CL_QUEUE_PROPERTIES>()),
        waits_(std::move(waits)),
        pool_(pool) {}

  // Call it before the first launch that uses the buffer.
  const cl::Buffer& scratch(std::size_t which, std::size_t floats) {
    if (!scratch_) scratch_ = pool_.take(queue_, in_order(), waits_);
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
    // An event costs 2 microseconds on NVIDIA, and a plain queue needs only the last.
    const bool needs_event = then == Then::perhaps_nothing || properties_ != 0;
    queue_.enqueueNDRangeKernel(kernel, cl::NullRange, global, {grid.local[0], grid.local[1], 1},
                                &waits_, needs_event ? &events_.emplace_back() : nullptr);
    waits_.clear();
    if (!in_order()) waits_.push_back(events_.back());
  }

  std::vector<cl::Event> finish() {
    if (events_.empty()) queue_.enqueueMarkerWithWaitList(&waits_, &events_.emplace_back());
    if (scratch_) {
      // To release a handle flushes its queue, after which rusticl 22.3's clFinish does not wait.
      if (scratch_->queue() != queue_()) scratch_->queue = queue_;
      scratch_->last_use = events_.back();
      pool_.put_back(std::move(*scratch_));
    }
    return std::move(events_);
  }

 private:
  bool in_order() const { return (properties_ & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0; }

  const cl::CommandQueue& queue_;
  cl_command_queue_properties properties_;
  std::vector<cl::Event> waits_, events_;
  ScratchPool& pool_;
  std::optional<Scratch> scratch_;
};

Multiplier::Multiplier(cl::Context context, Target target, std::filesystem::path kernel_folder)
    : context_(std::move(context)),
      target_(std::move(target)),
      kernel_folder_(std::move(kernel_folder)) {}

std::vector<cl::Event> Multiplier::enqueue(const cl::CommandQueue& queue, const Product& product,
                                           const std::vector<cl::Event>& wait_list) {
  if (queue.getInfo<CL_QUEUE_CONTEXT>()() != context_()) {
    throw Error(Failure::bad_input, "the queue belongs to another context than the Gemm");
  }
  if (queue.getInfo<CL_QUEUE_DEVICE>()() != target_.device()) {
    throw Error(Failure::bad_input, "the queue is for another device: make a Gemm for each");
  }
  const std::scoped_lock lock(mutex_);
  Commands commands(queue, wait_list, pool_);
  const auto [m, k, n] = product.shape();
  if (m == 0 || n == 0) return commands.finish();
  if (k == 0 || product.out.alpha == 0) {  // As in BLAS, A and B are then not read.
    add_parts(commands, cl::Buffer(), 0, product.c, {product.out.block, 0, product.out.beta});
    return commands.finish();
  }

  prepare(product);
  if (plan_.layout.packing) {
    enqueue_packed(commands, product);
  } else {
    enqueue_direct(commands, plan_.transposed ? transposed(product) : product);
  }
  return commands.finish();
}

Plan Multiplier::plan(const Product& product) {
  const std::scoped_lock lock(mutex_);
  const auto [m, k, n] = product.shape();
  if (std::min({m, k, n}) == 0) return {"none"};
  prepare(product);
  return plan_;
}

void Multiplier::follow(const Plan& plan) {
  const std::scoped_lock lock(mutex_);
  adopt(plan);
  plan_is_fixed_ = true;
}

void Multiplier::prepare(const Product& product) {
  const Problem problem{product.shape(), product.of_a.step == 1, product.of_b.stride == 1};
  if (plan_is_fixed_ || problem == planned_for_) return;
  adopt(working_plan(problem));
  planned_for_ = problem;
}

void Multiplier::adopt(const Plan& plan) {
  const Key key(plan.kernel, plan.parameters);
  if (!built_.contains(key)) {
    const cl::Program program =
        build_kernels(context_, target_.device, kernel_folder_, plan.kernel, plan.parameters);
    check_groups(program, plan.layout, target_.device);
    Kernels kernels{make_kernel(program, "multiply")};
    if (plan.layout.packing) {
      kernels.pack_a = make_kernel(program, "pack_a");
      kernels.pack_b = make_kernel(program, "pack_b");
    }
    built_[key] = kernels;
  }
  kernels_ = &built_[key];
  plan_ = plan;
}

void Multiplier::enqueue_packed(Commands& commands, const Product& p) {
  const Layout& layout = plan_.layout;
  const Packing& packing = *layout.packing;
  const auto [m, k, n] = p.shape();
  const Shape most = block_for(packing, p.shape(), target_);
  const std::size_t most_depth = padded(most.k, packing.tile_k);
  const std::size_t bytes_a = padded(most.m, packing.tile_m) * most_depth * packing.a_bytes;
  const std::size_t bytes_b = padded(most.n, packing.tile_n) * most_depth * packing.b_bytes;
  const cl::Buffer& panels_a = commands.scratch(0, bytes_a / sizeof(float));
  const cl::Buffer& panels_b = commands.scratch(1, bytes_b / sizeof(float));
  auto& [multiply, pack_a, pack_b] = *kernels_;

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
        const std::size_t parts = parts_of(depth, plan_.part_length);
        const Sums sums = commands.sums_for(p.c, out, parts);
        set_args(multiply, panels_a, panels_b, depth, sums.buffer, sums.out);
        if (plan_.kernel == "tensor-cores") multiply.setArg(5, p.b), multiply.setArg(6, b);
        commands.launch(multiply, layout.grid, layout.rows_first ? a.rows : b.cols,
                        layout.rows_first ? b.cols : a.rows, sums.then, parts);
        if (parts > 1) add_parts(commands, sums.buffer, parts, p.c, out);
      }
    }
  }
}

void Multiplier::enqueue_direct(Commands& commands, const Product& p) {
  const auto [m, k, n] = p.shape();
  const auto [tile_n, tile_m] = plan_.layout.grid.elements;
  const std::size_t tiles = parts_of(m, tile_m) * parts_of(n, tile_n);
  const std::size_t parts = parts_of(k, plan_.part_length);
  const Sums sums = commands.sums_for(p.c, p.out, parts);

  cl::Kernel& multiply = kernels_->multiply;
  set_args(multiply, p.a, p.of_a, p.b, p.of_b, sums.buffer, sums.out, as_uint(plan_.part_length));
  if (plan_.kernel == "cpu-direct") {
    multiply.setArg(7, commands.scratch(1, tiles * parts * plan_.parameters.at("SCRATCH")));
    multiply.setArg(8, as_uint(tile_m));
    multiply.setArg(9, as_uint(tile_n));
  }
  commands.launch(multiply, {{1, 1}, plan_.layout.grid.local}, tiles, parts, sums.then);
  if (parts > 1) add_parts(commands, sums.buffer, parts, p.c, p.out);
}

void Multiplier::add_parts(Commands& commands, const cl::Buffer& parts, std::size_t count,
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
