// Runs the fixed version of each mistake, and checks it. Name one on the command line to make it.
#include <algorithm>
#include <iostream>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "cltour/profiling.hpp"
#include "cltour/program.hpp"
#include "lesson.hpp"

int main(int argc, char** argv) try {
  const std::string to_make = argc > 1 ? argv[1] : "";
  const cl::Device device = cltour::select_device();
  std::cout << "Device: " << cltour::device_name(device) << '\n';
  if (const std::string note = cltour::timer_note(device); !note.empty())
    std::cerr << "note: " << note << '\n';

  std::size_t ran = 0;
  for (const Mistake& mistake : all_mistakes()) {
    if (!to_make.empty() && mistake.name != to_make) continue;
    const Result result = run_mistake(mistake, to_make.empty(), device, KERNEL_DIR "/debugging.cl");
    // The inputs are small whole numbers, so nothing is rounded.
    const auto [found, wanted] = std::ranges::mismatch(result.output, result.expected);
    if (found != result.output.end()) {
      std::cout << "WRONG: in " << mistake.name << ", element " << found - result.output.begin()
                << " should be " << *wanted << " and is " << *found << '\n';
      return 1;
    }
    if (result.measured_ms < 0.9 * result.true_ms) {  // Two clocks never quite agree.
      std::cout << "WRONG: " << result.true_ms << " ms were measured as " << result.measured_ms
                << '\n';
      return 1;
    }
    ++ran;
  }
  if (ran == 0) throw cltour::Error(cltour::Failure::bad_input, "no mistake is named " + to_make);
  std::cout << "Verified: " << ran << " of " << ran << " results match the host's\n";
  return 0;
} catch (const cl::Error& error) {
  std::cerr << "error: " << cltour::describe(error) << '\n';
  return 3;
} catch (const cltour::Error& error) {
  std::cerr << "error: " << error.what() << '\n';
  return static_cast<int>(error.failure());
}
