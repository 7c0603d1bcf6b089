// Lesson 15: every operation on floats rounds. So what you get depends on how you ask for it.
#include "lesson.hpp"

#include <cmath>

#include "cltour/devices.hpp"
#include "cltour/program.hpp"

// Here and below, a type in a comment is a copy from lesson.hpp.
// struct Summer { cl::Kernel kernel; std::size_t group; std::array<cl::Buffer, 2> sums; };

// Each item adds per_item numbers: 64, as lesson.hpp has it.
static std::size_t groups_for(const Summer& summer, std::size_t count) {
  return (count + summer.group * per_item - 1) / (summer.group * per_item);
}

Summer make_summer(const cl::CommandQueue& queue, const std::string& file, std::size_t most,
                   std::size_t group) {
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  // No relaxed math here: that would let the compiler change the order of the additions.
  const cl::Program program =
      cltour::build_program(context, file, "-D PER_ITEM=" + std::to_string(per_item));
  Summer summer{cltour::make_kernel(program, "sum_groups")};
  summer.group = cltour::fitting_group(summer.kernel, queue.getInfo<CL_QUEUE_DEVICE>(), group)[0];
  for (cl::Buffer& sums : summer.sums)
    sums = cl::Buffer(context, CL_MEM_READ_WRITE, groups_for(summer, most) * sizeof(float));
  return summer;
}

// As in lesson 9, each launch adds up the sums of the one before. But a group now takes thousands
// of numbers, so the first launch is nearly all of the work.
cl::Buffer enqueue_sum(const cl::CommandQueue& queue, Summer& summer, cl::Buffer numbers,
                       std::size_t count) {
  do {
    const std::size_t groups = groups_for(summer, count);
    cltour::set_args(summer.kernel, numbers, static_cast<cl_uint>(count),
                     cl::Local(summer.group * sizeof(float)), summer.sums[0]);
    queue.enqueueNDRangeKernel(summer.kernel, cl::NullRange, groups * summer.group, summer.group);
    numbers = summer.sums[0];
    count = groups;
    std::swap(summer.sums[0], summer.sums[1]);
  } while (count > 1);
  return numbers;
}

float sum(const cl::CommandQueue& queue, Summer& summer, const cl::Buffer& numbers,
          std::size_t count) {
  float total = 0;
  queue.enqueueReadBuffer(enqueue_sum(queue, summer, numbers, count), CL_TRUE, 0, sizeof total,
                          &total);
  return total;
}

// Count the additions that any one number goes through. Each is off by at most 2^-24 of its result.
double error_bound(const Summer& summer, std::size_t count) {
  double additions = 0;
  do {
    // In the item's loop, among the last few, within the float4, and in the group's folds.
    additions += per_item / 4.0 + 3 + 2 + std::log2(static_cast<double>(summer.group));
    count = groups_for(summer, count);
  } while (count > 1);
  return additions * 0x1p-24;
}

// The option holds for the whole program. It allows less exact functions, and lets the compiler
// reorder the arithmetic and assume that there is no NaN and no infinity.
cl::Program build_formulas(const cl::Context& context, const std::string& file, bool is_relaxed) {
  return cltour::build_program(context, file, is_relaxed ? "-cl-fast-relaxed-math" : "");
}

// The numbers are arguments, so that the compiler cannot work the answers out beforehand.
std::array<float, 3> multiply_add(const cl::CommandQueue& queue, const cl::Program& formulas,
                                  float a, float b, float c) {
  std::array<float, 3> results = {NAN, NAN, NAN};
  // This buffer starts as a copy of a container. The last argument says whether it is read-only.
  const cl::Buffer out(queue, results.begin(), results.end(), false);
  for (const char* name : {"multiply_add", "multiply_then_add"}) {
    cl::Kernel kernel = cltour::make_kernel(formulas, name);
    cltour::set_args(kernel, a, b, c, out);
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1);
  }
  queue.enqueueReadBuffer(out, CL_TRUE, 0, sizeof results, results.data());
  return results;
}

std::vector<float> evaluate(const cl::CommandQueue& queue, cl::Kernel& formula,
                            const std::vector<float>& x) {
  std::vector<float> results(x.size(), NAN);
  const cl::Buffer in(queue, x.begin(), x.end(), true),
      out(queue, results.begin(), results.end(), false);
  cltour::set_args(formula, in, out, cl_uint{1});
  queue.enqueueNDRangeKernel(formula, cl::NullRange, x.size());
  queue.enqueueReadBuffer(out, CL_TRUE, 0, results.size() * sizeof(float), results.data());
  return results;
}

// To the host, a cl_half is only two bytes. Kernels convert to it and from it.
std::vector<float> through_halves(const cl::CommandQueue& queue, const cl::Program& formulas,
                                  const std::vector<float>& x) {
  std::vector<float> results(x.size(), NAN);
  const cl::Buffer in(queue, x.begin(), x.end(), true),
      out(queue, results.begin(), results.end(), false);
  const cl::Buffer halves(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE,
                          x.size() * sizeof(cl_half));
  cl::Kernel store = cltour::make_kernel(formulas, "to_halves"),
             load = cltour::make_kernel(formulas, "from_halves");
  cltour::set_args(store, in, halves);
  cltour::set_args(load, halves, out);
  queue.enqueueNDRangeKernel(store, cl::NullRange, x.size());
  queue.enqueueNDRangeKernel(load, cl::NullRange, x.size());
  queue.enqueueReadBuffer(out, CL_TRUE, 0, results.size() * sizeof(float), results.data());
  return results;
}

// A unit in the last place is the gap between the two floats around the exact value.
double worst_ulp(const std::vector<float>& x, const std::vector<float>& results,
                 double (*exact)(double)) {
  double worst = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double wanted = exact(x[i]);
    const double error = std::abs(results[i] - wanted) / std::ldexp(1.0, std::ilogb(wanted) - 23);
    worst = std::isnan(error) ? HUGE_VAL : std::max(worst, error);  // A NaN must not pass.
  }
  return worst;
}
