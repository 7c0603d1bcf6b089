#include "queue_sync.hpp"

Job::Job(const cl::Program& program, std::size_t length)
    : n(length),
      bytes(length * sizeof(float)),
      host_a(cltour::random_floats(length, 1)),
      host_b(cltour::random_floats(length, 2)),
      result(cltour::poisoned(length)),
      expected(length),
      add(cltour::make_kernel(program, "add")),
      multiply(cltour::make_kernel(program, "multiply")) {
  for (cl::Buffer* buffer : {&a, &b, &sum, &product}) {
    *buffer = cltour::buffer_from(program.getInfo<CL_PROGRAM_CONTEXT>(), result);
  }
  cltour::set_args(add, a, b, sum);
  cltour::set_args(multiply, sum, b, product);
}

void Job::work_on_host() {
  work_started = cltour::host_ms();
  for (std::size_t i = 0; i < n; ++i) expected[i] = (host_a[i] + host_b[i]) * host_b[i];
  work_ended = cltour::host_ms();
}
