// Programs that earn cltour-trace's advice, and their twins:  habits NAME bad|good|rare
// Each goes on for longer than its set-up took, so its share of the run does not depend on the
// machine. With "rare" it has the habit briefly, and then sleeps for most of the run.
#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <thread>

#include "cltour/devices.hpp"

namespace {

using Clock = std::chrono::steady_clock;
const Clock::time_point started = Clock::now();

constexpr const char* source = R"(
kernel void touch(global uint* data) { data[get_global_id(0)] += 1; }
kernel void spin(global uint* data, uint rounds) {
  uint x = data[get_global_id(0)];
  for (uint i = 0; i < rounds; ++i) x = x * x + i;
  data[get_global_id(0)] = x;
})";
constexpr std::size_t items = 1 << 22, bytes = items * sizeof(cl_uint), prime = 4194301;

cl::Program built(const cl::Context& context) {
  cl::Program program(context, source);
  program.build();  // The line of rebuilding.
  return program;
}

struct Bench {
  cl::Device device = cltour::select_device();
  std::size_t units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
  cl::Context context{device};
  cl::CommandQueue queue{context, device};
  cl::Program program = built(context);
  cl::Kernel touch{program, "touch"}, spin{program, "spin"};
  std::vector<cl_uint> host = std::vector<cl_uint>(items);
  cl::Buffer data{context, CL_MEM_COPY_HOST_PTR, bytes, host.data()};

  void launch(cl::Kernel& kernel, std::size_t global, const cl::NDRange& local = cl::NullRange) {
    kernel.setArg(0, data);
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, global, local);  // The line of launches.
  }
  void compute(std::size_t groups, cl_uint rounds) {
    spin.setArg(1, rounds);
    launch(spin, groups * 64, 64);
    queue.finish();
  }
  void upload(std::size_t size = bytes) {
    queue.enqueueWriteBuffer(data, CL_TRUE, 0, size, host.data());  // The line of uploads.
  }
};

void transfers(Bench& bench, bool bad) {
  ++bench.host[0];
  bench.upload(bad ? bytes : 1024);
  bench.compute(bench.units, bad ? 1 : 200'000);
}

void rebuilding(Bench& bench, bool bad) {
  static int variant = 0;
  if (bad) built(bench.context);
  // The twin builds as much, but something new each time.
  else
    cl::Program(bench.context, source).build(("-D VARIANT=" + std::to_string(++variant)).c_str());
}

void buffers_in_a_loop(Bench& bench, bool bad) {
  if (bad)
    bench.data = cl::Buffer(bench.context, CL_MEM_READ_WRITE, 3 * bytes);  // The line of buffers.
  bench.launch(bench.touch, items);
  bench.queue.finish();
}

// The twin's change is one that samples of the data would miss.
void unchanged_upload(Bench& bench, bool bad) {
  if (!bad) ++bench.host[12345];
  bench.upload();
  bench.compute(bench.units, 1);
}

void waiting(Bench& bench, bool bad) {
  for (int i = 0; i < 20; ++i) {
    bench.launch(bench.touch, 64);
    if (bad || i == 19) bench.queue.finish();  // The line of waits.
  }
}

void tiny_transfers(Bench& bench, bool bad) {
  for (int i = 0; i < (bad ? 20 : 1); ++i) bench.upload(bad ? sizeof(cl_uint) : bytes);
}

void few_work_items(Bench& bench, bool bad) {
  bench.compute(bad ? 1 : bench.units, 200'000);
}

void launch_ten(Bench& bench, std::size_t global, const cl::NDRange& local) {
  for (int i = 0; i < 10; ++i) bench.launch(bench.touch, global, local);
  bench.queue.finish();
}

const std::map<std::string, std::function<void(Bench&, bool)>> habits = {
    {"transfers", transfers},
    {"rebuilding", rebuilding},
    {"buffers-in-a-loop", buffers_in_a_loop},
    {"unchanged-upload", unchanged_upload},
    {"waiting", waiting},
    {"tiny-transfers", tiny_transfers},
    {"few-work-items", few_work_items},
    {"local-size", [](Bench& bench, bool bad) { launch_ten(bench, items / 4, bad ? 1 : 64); }},
    {"prime-size",
     [](Bench& bench, bool bad) { launch_ten(bench, bad ? prime : items, cl::NullRange); }}};

void repeat(int least, Clock::duration length, const std::function<void()>& step) {
  const auto until = Clock::now() + length;
  for (int i = 0; i < least || Clock::now() < until; ++i) step();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const std::string name = argv[1], mode = argv[2];
  const auto& habit = habits.at(name);
  Bench bench;
  habit(bench, mode == "bad");  // The driver may compile now.
  const auto ready = Clock::now();
  const int least = name == "buffers-in-a-loop" ? 10 : 3;
  if (mode == "bad") repeat(least, 2 * (ready - started), [&] { habit(bench, true); });
  if (mode == "good") repeat(least, (ready - started) / 2, [&] { habit(bench, false); });
  if (mode == "rare") {
    habit(bench, true);
    std::this_thread::sleep_for(12 * (Clock::now() - ready));
  }
}
