// Times a write, a kernel and a read on both clocks, and checks the result.
#include <cmath>
#include <iostream>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "cltour/profiling.hpp"
#include "cltour/program.hpp"
#include "lesson.hpp"

int main() try {
  const cl::Device device = cltour::select_device();
  const cl::Context context(device);
  const cl::CommandQueue queue = make_profiling_queue(context, device);
  // The last argument goes to the kernel's compiler. As in C, -D defines a macro.
  const cl::Program program =
      cltour::build_program(context, KERNEL_DIR "/polynomial.cl", "-D TERMS=64");
  std::cout << "Device: " << cltour::device_name(device) << '\n';
  cltour::require_timestamps(queue);  // Some drivers only pretend to have them.

  // The length stays as it is, unless the device is simulated or has little memory.
  std::vector<float> x(cltour::suitable_length(device, 1 << 18));
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = std::sin(static_cast<float>(i));
  Job job = make_job(context, program, x);

  const Timestamps first = time_launch(queue, job.kernel, x.size(), cl::NullRange);
  std::cout << "The first launch waited " << first.started << " ms before it ran\n";

  const RoundTrip trip = round_trip(queue, job);
  for (const auto& [name, command] :
       {std::pair{"write", trip.write}, {"kernel", trip.kernel}, {"read", trip.read}}) {
    const Timestamps times = timestamps_of(command.event, trip.write.event);
    std::cout << "The " << name << " ran for " << times.ended - times.started
              << " ms; its call took " << command.call_returned - command.call_started << " ms\n";
  }

  // 64 terms of 1 + x/2 + (x/2)^2 + ... come to 1 / (1 - x/2), within a few roundings.
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const bool close = std::abs(job.y[i] - 1 / (1 - x[i] / 2.0)) < 2e-6;  // False for NaN.
    if (!close) ++wrong;
  }
  std::cout << (wrong ? "WRONG: " : "Verified: ") << wrong << " elements differ from the host's\n";
  return wrong ? 1 : 0;
} catch (const cl::Error& error) {
  std::cerr << "error: " << cltour::describe(error) << '\n';
  return 3;
} catch (const cltour::Error& error) {
  std::cerr << "error: " << error.what() << '\n';
  return static_cast<int>(error.failure());
}
