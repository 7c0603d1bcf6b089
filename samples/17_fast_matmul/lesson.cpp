// Lesson 17: from the naive matrix multiply to library speed. Each step has a kernel, which holds
// its idea, and a function here, which holds its launch.
#include "lesson.hpp"

#include <algorithm>

#include "cltour/profiling.hpp"
#include "cltour/program.hpp"

// Here and below, a type in a comment is a copy from lesson.hpp.
// struct Product { cl_uint m, k, n; cl::Context context; cl::CommandQueue queue;
//     cl::Buffer a, b, c; };

// A Product is A (m by k), B (k by n) and C on the device. They stay there for all the steps.
Product upload(const cl::Device& device, std::vector<float> a, std::vector<float> b, cl_uint m,
               cl_uint k, cl_uint n) {
  Product p{.m = m, .k = k, .n = n, .context = cl::Context(device)};
  p.queue = cl::CommandQueue(p.context, device, CL_QUEUE_PROFILING_ENABLE);
  p.a = cl::Buffer(p.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof(float) * m * k,
                   a.data());
  p.b = cl::Buffer(p.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof(float) * k * n,
                   b.data());
  p.c = cl::Buffer(p.context, CL_MEM_READ_WRITE, sizeof(float) * m * n);
  return p;
}

// using TileSizes = std::map<std::string, std::size_t>;
// struct Job { Product product; std::string step; TileSizes sizes; cl::Program program;
//     cl::Buffer panels_a, panels_b; std::vector<cl::Event> launches; };

// A Job is one step's program, with `sizes`, a map such as {{"TILE", 16}}. Each size becomes a
// macro, since a compiler can only unroll a loop, or lay out an array, whose length it knows.
Job build_step(const Product& product, const std::filesystem::path& kernel_folder,
               const std::string& step, const TileSizes& sizes) {
  std::string options;
  for (const auto& [name, size] : sizes) options += " -D " + name + "=" + std::to_string(size);
  std::string file = step + ".cl";
  std::ranges::replace(file, '-', '_');
  return {product, step, sizes,
          cltour::build_program(product.context, kernel_folder / file, options)};
}

namespace {

// How many parts it takes to cover a size.
std::size_t parts(std::size_t size, std::size_t part) {
  return (size + part - 1) / part;
}

// Launches `across` by `down` work-groups, each of `x` by `y` items, and keeps the event.
void launch(Job& job, const cl::Kernel& kernel, std::size_t across, std::size_t down, std::size_t x,
            std::size_t y) {
  job.product.queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(across * x, down * y),
                                         cl::NDRange(x, y), nullptr, &job.launches.emplace_back());
}

// The first four steps take the same arguments as lesson 4's kernel.
cl::Kernel plain_kernel(const Job& job) {
  const Product& p = job.product;
  cl::Kernel kernel = cltour::make_kernel(job.program, "multiply");
  cltour::set_args(kernel, p.a, p.b, p.c, p.m, p.k, p.n);
  return kernel;
}

// An item for each element of C, with dimension 0 counting the rows.
void naive(Job& job) {
  const std::size_t x = job.sizes.at("GROUP_X"), y = job.sizes.at("GROUP_Y");
  launch(job, plain_kernel(job), parts(job.product.m, x), parts(job.product.n, y), x, y);
}

// Dimension 0 counts the columns instead, so that neighbouring items read neighbouring memory.
void coalesced(Job& job) {
  const std::size_t x = job.sizes.at("GROUP_X"), y = job.sizes.at("GROUP_Y");
  launch(job, plain_kernel(job), parts(job.product.n, x), parts(job.product.m, y), x, y);
}

// A group computes a tile, which is a square of C, from squares of A and B in local memory.
void tiled(Job& job) {
  const std::size_t tile = job.sizes.at("TILE");
  launch(job, plain_kernel(job), parts(job.product.n, tile), parts(job.product.m, tile), tile,
         tile);
}

// A tile is TILE_M rows by TILE_N columns, and an item computes ITEM_M by ITEM_N of its elements.
void launch_register_tiles(Job& job, const cl::Kernel& kernel) {
  const std::size_t rows = job.sizes.at("TILE_M"), cols = job.sizes.at("TILE_N");
  launch(job, kernel, parts(job.product.n, cols), parts(job.product.m, rows),
         cols / job.sizes.at("ITEM_N"), rows / job.sizes.at("ITEM_M"));
}

void registers(Job& job) {
  launch_register_tiles(job, plain_kernel(job));
}

// The later steps pack first: they copy A and B into panels, which are strips one tile wide, padded
// with zeros and laid out in the order that the multiply reads them. That makes three kernels.
struct Packed {
  cl::Kernel pack_a, pack_b, multiply;
  std::size_t rows, cols, depth;  // m, n and the terms of the sum, each with its padding.
};

// A part of a matrix, as the kernels take it.
struct Block {
  cl_uint first_index, to_next_row, to_next_col, rows, cols;
};

// Where a product goes: C = alpha * product + beta * C.
struct Output {
  Block block;
  cl_float alpha, beta;
};

// Sets the kernels up for `terms` terms of each sum, from term `first` on. Most steps take all k.
//   pack_a(a, Block part, panels, depth), and pack_b likewise
//   multiply(panels_a, panels_b, depth, c, Output)
Packed prepare_packing(Job& job, cl_uint first, cl_uint terms, std::size_t depth_multiple) {
  const Product& p = job.product;
  Packed packed{cltour::make_kernel(job.program, "pack_a"),
                cltour::make_kernel(job.program, "pack_b"),
                cltour::make_kernel(job.program, "multiply")};
  packed.rows = parts(p.m, job.sizes.at("TILE_M")) * job.sizes.at("TILE_M");
  packed.cols = parts(p.n, job.sizes.at("TILE_N")) * job.sizes.at("TILE_N");
  packed.depth = parts(terms, depth_multiple) * depth_multiple;
  if (!job.panels_a.get()) {  // The first run makes them, and later runs use them again.
    // For tensor cores, an element is up to three parts of two bytes, and some flags follow.
    const std::size_t bytes = job.step == "tensor-cores" ? 7 : sizeof(float);
    job.panels_a = cl::Buffer(p.context, CL_MEM_READ_WRITE, packed.rows * packed.depth * bytes);
    job.panels_b = cl::Buffer(p.context, CL_MEM_READ_WRITE, packed.cols * packed.depth * bytes);
  }

  // The terms are columns of A, and rows of B.
  const Block of_a{first, p.k, 1, p.m, terms};
  const Block of_b{first * p.n, p.n, 1, terms, p.n};
  const Output out{.block = {0, p.n, 1, p.m, p.n}, .alpha = 1, .beta = first > 0 ? 1.0F : 0.0F};
  const auto depth = static_cast<cl_uint>(packed.depth);
  cltour::set_args(packed.pack_a, p.a, of_a, job.panels_a, depth);
  cltour::set_args(packed.pack_b, p.b, of_b, job.panels_b, depth);
  if (job.step == "tensor-cores") {  // It goes back to B for numbers that it cannot split.
    cltour::set_args(packed.multiply, job.panels_a, job.panels_b, depth, p.c, out, p.b, of_b);
  } else {
    cltour::set_args(packed.multiply, job.panels_a, job.panels_b, depth, p.c, out);
  }
  return packed;
}

// For `vectors` and `double-buffered`. An item of a packing kernel copies 8 terms of one row of A,
// or of one column of B. Their groups, of 8x8 and 64x1 items, are shaped to read neighbours.
void packed_register_tiles(Job& job) {
  const Packed packed = prepare_packing(job, 0, job.product.k, job.sizes.at("TILE_K"));
  const std::size_t items_along_terms = packed.depth / 8;
  launch(job, packed.pack_a, parts(packed.rows, 8), parts(items_along_terms, 8), 8, 8);
  launch(job, packed.pack_b, parts(packed.cols, 64), items_along_terms, 64, 1);
  launch_register_tiles(job, packed.multiply);
}

// NVIDIA runs items in warps of 32, and here each warp computes WARP_M by WARP_N elements. A group
// of a packing kernel copies a piece of `lines` rows or columns by `terms` terms, eight to an item.
void tensor_cores(Job& job) {
  constexpr std::size_t lines = 64, terms = 16, packers = lines * terms / 8;
  const std::size_t rows = job.sizes.at("TILE_M"), cols = job.sizes.at("TILE_N");
  const std::size_t warps = rows / job.sizes.at("WARP_M") * (cols / job.sizes.at("WARP_N"));
  const Packed packed = prepare_packing(job, 0, job.product.k, terms);
  launch(job, packed.pack_a, parts(packed.rows, lines), packed.depth / terms, packers, 1);
  launch(job, packed.pack_b, parts(packed.cols, lines), packed.depth / terms, packers, 1);
  launch(job, packed.multiply, packed.cols / cols, packed.rows / rows, 32 * warps, 1);
}

// On a CPU, a group is one item, which is a core's whole job. It packs one panel of A, or 8 rows of
// B; or it computes TILE_M rows by `cols` columns of C.
void on_cpu(Job& job, cl_uint first, cl_uint terms, std::size_t cols) {
  const Packed packed = prepare_packing(job, first, terms, 1);
  const std::size_t panels = packed.rows / job.sizes.at("TILE_M");
  launch(job, packed.pack_a, panels, 1, 1, 1);
  launch(job, packed.pack_b, 1, parts(terms, 8), 1, 1);
  launch(job, packed.multiply, panels, parts(job.product.n, cols), 1, 1);
}

// For `packed` and `simd-tile`.
void cpu_tiles(Job& job) {
  on_cpu(job, 0, job.product.k, job.sizes.at("TILE_N"));
}

// The sums are cut into equal slabs of at most BLOCK_K terms, whose panels fit in a core's caches.
void blocked(Job& job) {
  const cl_uint k = job.product.k;
  const std::size_t slabs = parts(k, job.sizes.at("BLOCK_K"));
  const auto slab = static_cast<cl_uint>(parts(k, slabs));
  for (cl_uint first = 0; first < k; first += slab) {
    on_cpu(job, first, std::min(slab, k - first), job.sizes.at("BLOCK_N"));
  }
}

}  // namespace

// Returns the milliseconds from the start of the first launch to the end of the last. So packing
// counts, and transfers do not.
double multiply(Job& job) {
  const std::map<std::string, void (*)(Job&)> steps = {{"naive", naive},
                                                       {"coalesced", coalesced},
                                                       {"tiled", tiled},
                                                       {"registers", registers},
                                                       {"vectors", packed_register_tiles},
                                                       {"double-buffered", packed_register_tiles},
                                                       {"tensor-cores", tensor_cores},
                                                       {"packed", cpu_tiles},
                                                       {"simd-tile", cpu_tiles},
                                                       {"blocked", blocked}};

  // Every run writes the same buffer, and none may inherit the last one's answer. These bits are a
  // NaN that no arithmetic makes.
  const Product& p = job.product;
  p.queue.enqueueFillBuffer(p.c, cl_uint{0x7FC0DEAD}, 0, sizeof(float) * p.m * p.n);
  job.launches.clear();
  const cltour::Timer timer;
  steps.at(job.step)(job);
  return timer.ms(job.launches.front(), job.launches.back());
}

std::vector<float> download(const Product& product) {
  std::vector<float> c(std::size_t{product.m} * product.n);
  product.queue.enqueueReadBuffer(product.c, CL_TRUE, 0, c.size() * sizeof(float), c.data());
  return c;
}

// What a launch gives if its groups need more items, registers or local memory than there are.
bool is_past_a_limit(cl_int code) {
  return code == CL_INVALID_WORK_GROUP_SIZE || code == CL_INVALID_WORK_ITEM_SIZE ||
         code == CL_OUT_OF_RESOURCES;
}
