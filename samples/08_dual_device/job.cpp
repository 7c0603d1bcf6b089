#include "dual_device.hpp"

Job::Job(const cltour::DevicePair& pair, const std::array<cl::Program, 2>& programs,
         std::size_t length)
    : n(length),
      bytes(length * sizeof(float)),
      host_a(cltour::random_floats(length, 1)),
      host_b(cltour::random_floats(length, 2)),
      host_sum(cltour::poisoned(length)),
      result(host_sum),
      a(cltour::buffer_from(pair.contexts[0], result)),
      b(cltour::buffer_from(pair.contexts[0], host_b)),
      sum(cltour::buffer_from(pair.contexts[0], result)),
      sum_seen(pair.pairing == cltour::Pairing::cross_platform
                   ? cltour::buffer_from(pair.contexts[1], result)
                   : sum),
      product(cltour::buffer_from(pair.contexts[1], result)),
      add(cltour::make_kernel(programs[0], "add")),
      multiply(cltour::make_kernel(programs[1], "multiply")) {
  cltour::set_args(add, a, b, sum);
  cltour::set_args(multiply, sum_seen, sum_seen, product);
}
