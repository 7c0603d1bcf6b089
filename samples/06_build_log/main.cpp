// Shows the driver's log for a kernel with an error and for one with a warning, then runs a good
// one.
#include <iostream>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "cltour/files.hpp"
#include "cltour/program.hpp"
#include "lesson.hpp"

int main() try {
  const cl::Device device = cltour::select_device();
  const cl::Context context(device);
  std::cout << "Device: " << cltour::device_name(device) << '\n';

  for (const char* file :
       {KERNEL_DIR "/build_log/missing_semicolon.cl", KERNEL_DIR "/build_log/warning.cl"}) {
    const BuildResult result = build_with_log(context, device, cltour::read_bytes(file, 16), "");
    std::cout << '\n'
              << file << (result.succeeded ? " compiles:\n" : " does not compile:\n") << result.log
              << '\n';
  }

  // The helper does the same, and also finds this kernel's #include and names your file in the log.
  const cl::Program program = cltour::build_program(context, KERNEL_DIR "/build_log/good.cl");
  const bool right =
      run_square(context, device, program, {-3, 0.5F, 7}) == std::vector<float>{9, 0.25F, 49};
  std::cout << (right ? "Verified: the good kernel squares"
                      : "WRONG: the good kernel does not square")
            << " its input\n";
  return right ? 0 : 1;
} catch (const cl::Error& error) {
  std::cerr << "error: " << cltour::describe(error) << '\n';
  return 3;
} catch (const cltour::Error& error) {
  std::cerr << "error: " << error.what() << '\n';
  return static_cast<int>(error.failure());
}
