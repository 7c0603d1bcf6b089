// Each of many queues holds a fill behind a user event. They are let go one by one, and the
// program ends without a chance to catch up:  many_queues COUNT
#include <unistd.h>

#include <CL/opencl.hpp>

#include <string>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const std::size_t count = std::stoul(argv[1]);
  const cl::Context context(cl::Device::getDefault());
  std::vector<cl::CommandQueue> queues;
  std::vector<cl::Buffer> buffers;
  std::vector<cl::UserEvent> gates;
  std::vector<cl::Event> fills(count);
  for (cl::Event& fill : fills) {
    const std::vector<cl::Event> gate = {gates.emplace_back(context)};
    queues.emplace_back(context).enqueueFillBuffer(
        buffers.emplace_back(context, CL_MEM_READ_WRITE, 4), 0, 0, 4, &gate, &fill);
    buffers.back().getInfo<CL_MEM_REFERENCE_COUNT>();
  }
  for (std::size_t i = 0; i < count; ++i) {
    gates[i].setStatus(CL_COMPLETE);
    i % 2 == 0 ? queues[i].finish() : fills[i].wait();
  }
  _exit(0);
}
