// Searches a tree in each kind of shared virtual memory that the device has, and checks the
// answers.
#include <iostream>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "cltour/program.hpp"
#include "lesson.hpp"

int main() try {
#ifndef CLTOUR_LOADER_HAS_SVM  // As under Wine, and on macOS.
  throw cltour::Error(cltour::Failure::unsupported,
                      "there is no shared virtual memory, because this program was built for a "
                      "loader with only OpenCL 1.2");
#else
  const cl::Device device = cltour::select_device();
  std::cout << "Device: " << cltour::device_name(device) << '\n';
  const std::vector<Grain> grains = grains_of(device);
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  const cl::Kernel kernel =
      cltour::make_kernel(build_for_svm(context, KERNEL_DIR "/tree.cl"), "search");

  // The tree has the first half of the keys that we ask for, so we know each answer with no search.
  const std::vector<cl_uint> keys = scattered_keys(1024), wanted = scattered_keys(2048);
  bool right = true;
  for (const Grain grain : grains) {
    const Shared shared = share(queue, grain, keys.size(), wanted.size());
    write_tree(shared, keys, wanted);
    enqueue_search(shared, kernel);
    const std::vector<const Node*> answers = read_answers(shared);
    for (std::size_t i = 0; i < answers.size(); ++i)
      right = right && answers[i] == (i < keys.size() ? &shared.nodes[i] : nullptr);
    std::cout << (grain == Grain::fine ? "Fine" : "Coarse") << "-grained: the host put key "
              << keys[7] << " at " << &shared.nodes[7] << ", and the device found it at "
              << answers[7] << '\n';
  }
  std::cout << (right ? "Verified: every pointer matches" : "WRONG: a pointer differs from")
            << " the host's\n";
  return right ? 0 : 1;
#endif
} catch (const cl::Error& error) {
  std::cerr << "error: " << cltour::describe(error) << '\n';
  return 3;
} catch (const cltour::Error& error) {
  std::cerr << "error: " << error.what() << '\n';
  return static_cast<int>(error.failure());
}
