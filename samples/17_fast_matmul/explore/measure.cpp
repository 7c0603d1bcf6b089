// Times and checks one kernel: a step of the lesson, or the library's choice.
#include "fast_matmul.hpp"
#include "lesson.hpp"

using namespace cltour;

namespace {

Matrix block_of(const Matrix& matrix, std::size_t top, std::size_t left, std::size_t rows,
                std::size_t cols) {
  Matrix block{std::min(rows, matrix.rows - top), std::min(cols, matrix.cols - left)};
  for (std::size_t row = top; row < top + block.rows; ++row) {
    const float* first = &matrix.values[row * matrix.cols + left];
    block.values.insert(block.values.end(), first, first + block.cols);
  }
  return block;
}

Product product_of(const Matrix& a, const Matrix& b, const Problem& problem) {
  return {static_cast<cl_uint>(a.rows),
          static_cast<cl_uint>(a.cols),
          static_cast<cl_uint>(b.cols),
          problem.context,
          problem.queue,
          buffer_from(problem.context, a.values, CL_MEM_READ_ONLY),
          buffer_from(problem.context, b.values, CL_MEM_READ_ONLY),
          buffer_from(problem.context, poisoned(a.rows * b.cols))};
}

// Padding can make the packed copy of a thin matrix a hundred times larger. Such a product is done
// in blocks of this m, k and n. Any other is one block.
Size block_shape(const Operands& operands, const Parameters& sizes) {
  Size shape = operands.shape();
  if (!sizes.contains("TILE_M")) return shape;
  const std::size_t allowed =
      std::max<std::size_t>(16 << 20, 2 * (operands.a.values.size() + operands.b.values.size()));
  while ((round_up(shape[0], sizes.at("TILE_M")) + round_up(shape[2], sizes.at("TILE_N"))) *
             round_up(shape[1], 16) >
         allowed) {
    std::size_t& longest = *std::ranges::max_element(shape);
    longest = divide_up(longest, 2);
  }
  return shape;
}

// Returns the time of all the blocks.
double multiply_in_blocks(const Job& built, Problem& problem) {
  const auto& [a, b, caveat] = problem.operands;
  const Size most = block_shape(problem.operands, built.sizes);
  Matrix& c = problem.c = {a.rows, b.cols, std::vector<float>(a.rows * b.cols)};
  double ms = 0;
  for (std::size_t top = 0; top < a.rows; top += most[0]) {
    for (std::size_t left = 0; left < b.cols; left += most[2]) {
      for (std::size_t first = 0; first < a.cols; first += most[1]) {
        Job job = built;
        job.product = product_of(block_of(a, top, first, most[0], most[1]),
                                 block_of(b, first, left, most[1], most[2]), problem);
        ms += median_run(problem.repeats, [&] { return multiply(job); });
        const std::vector<float> part = download(job.product);
        for (std::size_t at = 0; at < part.size(); ++at) {
          float& sum = c.values[(top + at / job.product.n) * c.cols + left + at % job.product.n];
          sum = first == 0 ? part[at] : sum + part[at];
        }
      }
    }
  }
  return ms;
}

// The library, with the matrices on the device.
struct Best {
  Best(const Gemm::Tuning& tuning, const Problem& problem)
      : gemm(problem.context, problem.device, problem.kernel_folder, tuning),
        p(product_of(problem.operands.a, problem.operands.b, problem)) {}

  Gemm gemm;
  Product p;
  MatrixView a{p.a, p.m, p.k}, b{p.b, p.k, p.n}, c{p.c, p.m, p.n};
};

}  // namespace

Result measure_step(const Step& step, const Parameters& sizes, Problem& problem) try {
  const Progress progress(step.name);
  const Job job = build_step({.context = problem.context}, problem.kernel_folder, step.name, sizes);
  const double ms = multiply_in_blocks(job, problem);
  return {step, sizes, ms, check_product(problem.operands, problem.c)};
} catch (const cl::Error& error) {
  if (!is_past_a_limit(error.err())) throw;
  throw Error(Failure::unsupported, fmt::format("needs larger work-groups or more local memory: {}",
                                                error_name(error.err())));
}

Gemm::Choice choice_of_best(const Gemm::Tuning& tuning, const Problem& problem) {
  const Progress progress("building best");
  const Best best(tuning, problem);
  return best.gemm.choice_for(best.a, best.b, best.c);
}

Result measure_best(const Gemm::Tuning& tuning, Problem& problem) {
  const Progress progress("best");
  const Best best(tuning, problem);
  // A product can be several launches, so only the host's clock sees all of it.
  const double ms = median_run(problem.repeats, [&] {
    problem.queue.enqueueFillBuffer(best.p.c, poison_bits, 0, best.p.c.getInfo<CL_MEM_SIZE>());
    problem.queue.finish();
    const Stopwatch stopwatch;
    best.gemm(problem.queue, best.a, best.b, best.c).wait();
    return stopwatch.ms();
  });
  problem.c = {best.p.m, best.p.n, download(best.p)};
  const Gemm::Choice choice = best.gemm.choice_for(best.a, best.b, best.c);
  return {{choice.kernel, "chosen for this shape"},
          choice.parameters,
          ms,
          check_product(problem.operands, problem.c)};
}
