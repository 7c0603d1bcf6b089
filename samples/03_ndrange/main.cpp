// Launches 10x3 work-items in groups of 4x2, prints each one's group, and checks its ids.
#include <iostream>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "cltour/program.hpp"
#include "lesson.hpp"

int main() try {
  // The three steps of lesson 2 that come before the buffers, two of them with a helper.
  const cl::Device device = cltour::select_device();
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  const cl::Program program = cltour::build_program(context, KERNEL_DIR "/ndrange.cl");
  std::cout << "Device: " << cltour::device_name(device) << '\n';

  const std::vector<Item> items =
      record_ids(context, queue, program, cl::NullRange, cl::NDRange(10, 3), cl::NDRange(4, 2));

  // Rounded up to whole groups, the launch is 12x4.
  bool right = true;
  for (cl_uint y = 0; y < 4; ++y) {
    for (cl_uint x = 0; x < 12; ++x) {
      const Item& item = items.at(y * 12 + x);
      const Axis& across = item.axes[0];
      const Axis& down = item.axes[1];
      std::cout << ' ' << across.group_id << ',' << down.group_id << (item.padding ? '*' : ' ');
      right =
          right && across.global_id == x && across.group_id == x / 4 && across.local_id == x % 4;
      right = right && down.global_id == y && down.group_id == y / 2 && down.local_id == y % 2;
      right = right && (item.padding != 0) == (x >= 10 || y >= 3);
    }
    std::cout << '\n';
  }
  std::cout << "Each entry is an item's group, and * marks padding.\n";
  std::cout << (right ? "Verified: every item has" : "WRONG: not every item has")
            << " the ids that the host expects\n";
  return right ? 0 : 1;
} catch (const cl::Error& error) {
  std::cerr << "error: " << cltour::describe(error) << '\n';
  return 3;
} catch (const cltour::Error& error) {
  std::cerr << "error: " << error.what() << '\n';
  return static_cast<int>(error.failure());
}
