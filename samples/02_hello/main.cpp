// Adds two vectors on the device, and checks every element. CMake defines KERNEL_DIR.
#include <cmath>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <random>

#include "lesson.hpp"

int main() try {
  const cl::Device device = choose_device();
  std::cout << "Device: " << device.getInfo<CL_DEVICE_NAME>() << '\n';

  const char* path = KERNEL_DIR "/vector_add.cl";
  std::ifstream file(path);
  if (!file) {
    std::cerr << "error: cannot read " << path << '\n';
    return 2;
  }
  std::string source(std::istreambuf_iterator<char>(file), {});
  if (source.find("include") != std::string::npos) {  // For when you give the kernel a header.
    // The driver gets only text, so it looks for the header in the current folder.
    std::error_code shows_in_log;
    std::filesystem::current_path(KERNEL_DIR, shows_in_log);
    // Its cache may go by that text alone, and miss an edit to the header. So make the text new.
    source += "\n// " + std::to_string(std::random_device()());
  }

  std::vector<float> a(1000), b(1000);
  for (std::size_t i = 0; i < a.size(); ++i) {
    a[i] = std::sin(static_cast<float>(i));
    b[i] = std::cos(static_cast<float>(i));
  }
  const std::vector<float> c = add_vectors(device, source, a, b);

  for (std::size_t i = 0; i < a.size(); ++i) {
    if (c[i] == a[i] + b[i]) continue;  // One addition rounds the same way everywhere.
    std::cout << "WRONG: element " << i << " should be " << a[i] + b[i] << " and is " << c[i]
              << '\n';
    return 1;
  }
  std::cout << "c[1] = " << a[1] << " + " << b[1] << " = " << c[1] << '\n';
  std::cout << "Verified: all " << c.size() << " elements match the host's\n";
  return 0;
} catch (const cl::BuildError& error) {
  std::cerr << "error: the kernel does not compile:\n"
            << error.getBuildLog().front().second << '\n';
  return 1;
} catch (const cl::Error& error) {
  std::cerr << "error: " << error.what() << " failed with code " << error.err() << '\n';
  if (error.err() == CL_PLATFORM_NOT_FOUND_KHR || error.err() == CL_DEVICE_NOT_FOUND) {
    std::cerr << "No device: is a driver installed, and can it write its cache under HOME?\n";
  }
  return 3;
}
