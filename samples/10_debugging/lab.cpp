#include "debugging.hpp"

Lab::Lab(const cl::Device& chosen, const Options& options, bool with_fix)
    : fixed(with_fix),
      device(chosen),
      context(chosen),
      queue(context, chosen, CL_QUEUE_PROFILING_ENABLE),
      program(cltour::build_program(context, options.kernel("debugging.cl"),
                                    with_fix ? "-D FIXED" : "")) {}

void Lab::prepare(std::size_t n) {
  input = cltour::random_floats(n, 1);
  in = cltour::buffer_from(context, input);
  out = cltour::buffer_from(context, cltour::poisoned(n));
}

cltour::Verdict Lab::check_out(float factor) const {
  std::vector<float> actual(input.size());
  queue.enqueueReadBuffer(out, CL_TRUE, 0, cltour::bytes_of(actual), actual.data());
  std::vector<float> expected = input;
  for (float& value : expected) value *= factor;
  return cltour::compare(actual, expected, 1);
}
