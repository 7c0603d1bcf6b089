// The kernels that go under the roofs: how each is launched, what it costs, and what it must give.
#include "memory.hpp"
#include "support/verify/product_check.hpp"

using namespace cltour;

cl::Kernel Bench::kernel(const std::string& file, const std::string& name,
                         const std::string& build_options) const {
  return make_kernel(build_program(context, options.kernel(file), build_options), name);
}

std::size_t Bench::group_size(const cl::Kernel& kernel, std::size_t wanted) const {
  return fitting_group(kernel, device, std::bit_floor(wanted))[0];
}

Measurement Bench::measure(const std::string& name, const Launch& launch,
                           std::span<const float> expected, double roundings) const {
  const Progress progress("timing " + name);
  poison(queue, matrices);
  const double ms = time_ms(queue, launch);
  const std::vector<float> result = download(queue, matrices, expected.size());
  // Most of these kernels must match to the bit, which is far quicker to see.
  if (std::ranges::equal(std::as_bytes(std::span(result)), std::as_bytes(expected)))
    return {name, launch, ms, {true}};
  const Verdict verdict = compare(result, expected, roundings);
  return {name, launch, ms, {verdict.correct, name + ": " + verdict.text}};
}

namespace {

Measurement measure_vector_add(const Bench& bench) {
  const std::size_t count = bench.values.size() / 2;
  const std::vector<float> b(bench.values.end() - std::ptrdiff_t(count), bench.values.end());
  const cl::Buffer device_b = buffer_from(bench.context, b);
  std::vector<float> sums(count);
  std::ranges::transform(b, bench.values, sums.begin(), std::plus());

  cl::Kernel kernel = bench.kernel("vector_add.cl", "vector_add");
  set_args(kernel, bench.matrices.in, device_b, bench.matrices.out, static_cast<cl_uint>(count));
  const std::size_t group = bench.group_size(kernel, 256);
  const auto n = static_cast<double>(count);
  return bench.measure("vector_add", {kernel, round_up(count, group), group, 12 * n, n}, sums);
}

// The first launch of lesson 9, which is nearly all of its work. It takes the floats' bits as whole
// numbers.
Measurement measure_sum(const Bench& bench) {
  cl::Kernel kernel = bench.kernel("sum.cl", "sum");
  const std::size_t count = bench.values.size(), group = bench.group_size(kernel, 256);
  std::vector<cl_uint> sums(divide_up(count, 2 * group));
  for (std::size_t i = 0; i < count; ++i)
    sums[i / (2 * group)] += std::bit_cast<cl_uint>(bench.values[i]);

  set_args(kernel, bench.matrices.in, static_cast<cl_uint>(count),
           cl::Local(group * sizeof(cl_uint)), bench.matrices.out);
  const auto n = static_cast<double>(count);
  const Launch launch{kernel, sums.size() * group, group, 4 * n, n};
  poison(bench.queue, bench.matrices);
  const double ms = time_ms(bench.queue, launch);
  const std::vector<float> result = download(bench.queue, bench.matrices, sums.size());
  const bool correct = std::memcmp(result.data(), sums.data(), bytes_of(sums)) == 0;
  return {"sum", launch, ms, {correct, "sum: a group's sum differs from the host's"}};
}

Measurement measure_polynomial(const Bench& bench) {
  constexpr int terms = 256;
  std::vector<float> limits(std::bit_floor(bench.values.size() / 16));
  // So many terms reach the limit of the series.
  for (std::size_t i = 0; i < limits.size(); ++i) limits[i] = 1 / (1 - bench.values[i] / 2);

  cl::Kernel kernel =
      bench.kernel("polynomial.cl", "polynomial", fmt::format("-D TERMS={}", terms));
  set_args(kernel, bench.matrices.in, bench.matrices.out);
  const auto n = static_cast<double>(limits.size());
  const Launch launch{kernel, limits.size(), cl::NullRange, 8 * n, (2 * terms - 1) * n};
  return bench.measure("polynomial", launch, limits, 8);
}

// The bytes are those that any multiply must move: each of the three matrices once.
Measurement measure_matmul(const Bench& bench) {
  const std::size_t side = bench.matrices.side / 16;
  const Operands operands = random_operands(side, side, side);
  const cl::Buffer a = buffer_from(bench.context, operands.a.values);
  const cl::Buffer b = buffer_from(bench.context, operands.b.values);

  cl::Kernel kernel = bench.kernel("matmul.cl", "matmul");
  const auto size = static_cast<cl_uint>(side);
  set_args(kernel, a, b, bench.matrices.out, size, size, size);
  const std::size_t group = bench.group_size(kernel, 64);
  const auto n = static_cast<double>(side);
  const Launch launch{kernel, {round_up(side, group), side}, {group, 1}, 12 * n * n, 2 * n * n * n};
  poison(bench.queue, bench.matrices);
  const double ms = time_ms(bench.queue, launch);
  const Matrix c{side, side, download(bench.queue, bench.matrices, side * side)};
  Verdict verdict = check_product(operands, c).verdict;
  verdict.text.insert(0, "matmul: ");
  return {"matmul", launch, ms, verdict};
}

}  // namespace

std::vector<Measurement> measure_transposes(const Bench& bench) {
  const std::size_t side = bench.matrices.side;
  std::vector<float> transposed(side * side);
  // In strips, since the host's cache dislikes columns too.
  for (std::size_t top = 0; top < side; top += 8) {
    for (std::size_t x = 0; x < side; ++x) {
      for (std::size_t y = top; y < std::min(top + 8, side); ++y)
        transposed[x * side + y] = bench.values[y * side + x];
    }
  }
  std::vector<Measurement> measurements;
  for (const std::string name : {"naive", "coalesced", "padded"}) {
    const Launch launch =
        transpose(bench.context, bench.options.kernel("transpose.cl"), name, bench.matrices);
    measurements.push_back(bench.measure("transpose, " + name, launch, transposed));
  }
  return measurements;
}

std::vector<Measurement> measure_earlier_kernels(const Bench& bench) {
  const Progress progress("timing the kernels of earlier lessons");
  return {measure_vector_add(bench), measure_sum(bench), measure_polynomial(bench),
          measure_matmul(bench)};
}
