// Non-blocking writes and reads and nothing else, to measure what checking them costs:
//   many_transfers COUNT BYTES
#include <CL/opencl.hpp>

#include <string>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const std::size_t count = std::stoul(argv[1]);
  const std::size_t bytes = std::stoul(argv[2]);
  const cl::Context context(cl::Device::getDefault());
  const cl::CommandQueue queue(context);
  const cl::Buffer buffer(context, CL_MEM_READ_WRITE, bytes);
  std::vector<char> sent(bytes, 1), received(bytes);
  for (std::size_t i = 0; i < count; i += 2) {
    queue.enqueueWriteBuffer(buffer, CL_FALSE, 0, bytes, sent.data());
    queue.enqueueReadBuffer(buffer, CL_FALSE, 0, bytes, received.data());
    if (i % 100 == 0) queue.finish();
  }
  queue.finish();
  return sent == received ? 0 : 1;
}
