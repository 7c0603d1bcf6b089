// Uploads that only callbacks see complete. Prints its peak memory in KiB:  never_waits COUNT
#include <sys/resource.h>

#include <CL/opencl.hpp>
#include <atomic>
#include <cstdio>
#include <string>
#include <thread>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const std::size_t count = std::stoul(argv[1]);
  const cl::Context context(cl::Device::getDefault());
  const cl::CommandQueue queue(context);
  const cl::Buffer buffer(context, CL_MEM_READ_WRITE, 1);
  const std::vector<char> data(count);
  static std::atomic<std::size_t> complete;
  for (std::size_t i = 0; i < count; ++i) {
    cl::Event event;
    queue.enqueueWriteBuffer(buffer, CL_FALSE, 0, 1, &data[i], nullptr, &event);
    event.setCallback(CL_COMPLETE, [](cl_event, cl_int, void*) { ++complete; });
    queue.flush();
    while (complete + 1000 < i) std::this_thread::yield();
  }
  while (complete < count) std::this_thread::yield();
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%ld\n", usage.ru_maxrss);
}
