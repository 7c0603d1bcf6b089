// Lets heat spread over a plate with each of three kernels, checks them, and draws the plate.
#include <algorithm>
#include <cmath>
#include <iostream>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "lesson.hpp"

int main() try {
  const cl::Device device = cltour::select_device();
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  const cl::Program program = build_heat(context, KERNEL_DIR "/heat.cl");
  std::cout << "Device: " << cltour::device_name(device) << '\n';

  constexpr float rate = 0.2F;  // Above 0.25, the simulation is unstable.
  constexpr std::size_t steps = 25;
  const Plate plate = first_plate(70, 41);
  const std::vector<float> expected = simulate_on_host(plate, rate, steps);
  const auto is_close = [](float one, float other) {
    return std::abs(one - other) <= tolerance_after(steps);
  };

  bool right = true;
  std::vector<float> cells;
  for (const char* name : {"plain", "tiled", "columns"}) {
    Simulation simulation = prepare(queue, program, name, plate, rate);
    enqueue_steps(queue, simulation, steps);
    cells = download(queue, simulation);
    right = right && std::ranges::equal(cells, expected, is_close);
  }

  // A character is about twice as tall as it is wide.
  for (std::size_t y = 1; right && y < plate.height; y += 2) {
    for (std::size_t x = 0; x < plate.width; ++x)
      std::cout << " .:-=+*#%@"[static_cast<int>(cells[y * plate.width + x] / 11)];
    std::cout << '\n';
  }
  std::cout << (right ? "Verified: every plate matches" : "WRONG: a plate differs from")
            << " the host's\n";
  return right ? 0 : 1;
} catch (const cl::Error& error) {
  std::cerr << "error: " << cltour::describe(error) << '\n';
  return 3;
} catch (const cltour::Error& error) {
  std::cerr << "error: " << error.what() << '\n';
  return static_cast<int>(error.failure());
}
