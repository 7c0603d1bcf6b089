#include "overlap.hpp"

namespace {

// x -> x * factor + increment, modulo 2^32.
struct Generator {
  cl_uint factor, increment;

  cl_uint operator()(cl_uint x) const { return x * factor + increment; }
};
constexpr Generator one_step{1664525, 1013904223};

Generator many_steps(std::size_t steps) {
  Generator all{1, 0};
  for (std::size_t i = 0; i < steps; ++i)
    all = {all.factor * one_step.factor, one_step(all.increment)};
  return all;
}

}  // namespace

Job::Job(const cl::CommandQueue& queue, const cl::Program& program, std::size_t count)
    : input(queue, count), output(queue, count), kernel_(cltour::make_kernel(program, "scramble")) {
  for (std::size_t i = 0; i < count; ++i) input.values[i] = static_cast<cl_uint>(i * 2654435761U);
}

const cl::Kernel& Job::kernel_for(const cl::Buffer& buffer, std::size_t count) {
  cltour::set_args(kernel_, buffer, static_cast<cl_uint>(count), static_cast<cl_uint>(work),
                   one_step.factor, one_step.increment);
  return kernel_;
}

void Job::poison_output() {
  std::ranges::fill(output.values, cltour::poison_bits);
}

cltour::Verdict Job::verify() const {
  const Generator expected = many_steps(work);
  for (std::size_t i = 0; i < input.values.size(); ++i) {
    if (output.values[i] == expected(input.values[i])) continue;
    return {false, fmt::format("element {} should be {} and is {}", i, expected(input.values[i]),
                               output.values[i])};
  }
  return {true, fmt::format("all {} elements match the host's", input.values.size())};
}
