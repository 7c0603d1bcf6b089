// The examples of docs/library.md. Run it with the path of vector_add.cl.
#include <cltour/devices.hpp>
#include <cltour/errors.hpp>
#include <cltour/profiling.hpp>
#include <cltour/program.hpp>
#include <iostream>

namespace {

void run(const char* file) {
  const cl::Device device = cltour::select_device();
  std::cout << cltour::device_name(device) << " is a " << cltour::device_kind(device) << '\n';

  const cl::Context context(device);
  const cl::Buffer buffer(context, CL_MEM_READ_WRITE, 1000 * sizeof(float));
  const cl::Program program = cltour::build_program(context, file, "-Werror");
  cl::Kernel kernel = cltour::make_kernel(program, "vector_add");
  cltour::set_args(kernel, buffer, buffer, buffer, cl_uint{1000});

  const cl::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);
  cl::Event launch;
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1000, cl::NullRange, nullptr, &launch);
  launch.wait();
  std::cout << "The kernel took " << cltour::elapsed_ms(launch) << " ms\n";
}

}  // namespace

int main(int argc, char** argv) {
  try {
    run(argc > 1 ? argv[1] : "vector_add.cl");
  } catch (const cl::Error& error) {
    std::cerr << cltour::describe(error) << '\n';
    return 3;
  } catch (const cltour::Error& error) {
    std::cerr << error.what() << '\n';
    return static_cast<int>(error.failure());
  }
}
