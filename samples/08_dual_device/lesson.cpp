// Lesson 8: one device waits for another. The first adds a and b; the second squares the sum.
#include "lesson.hpp"

#include <algorithm>
#include <cmath>
#include <future>
#include <memory>

#include "cltour/program.hpp"

// Here and below, a type in a comment is a copy from lesson.hpp.
// struct Side { cl::Context context; cl::CommandQueue queue; cl::Program program; };

// A Side is what one device needs: a context, a queue and a program.
std::array<Side, 2> set_up(const std::array<cl::Device, 2>& devices,
                           const std::filesystem::path& kernel_file) {
  Side first, second;
  if (devices[0].getInfo<CL_DEVICE_PLATFORM>() == devices[1].getInfo<CL_DEVICE_PLATFORM>()) {
    // Devices of one platform can share a context, and with it programs, buffers and events.
    std::vector<cl::Device> members = {devices[0]};
    if (devices[1].get() != devices[0].get()) members.push_back(devices[1]);
    first.context = second.context = cl::Context(members);
    first.program = second.program = cltour::build_program(first.context, kernel_file);
  } else {
    // A context cannot span two platforms, so these two share nothing.
    first.context = cl::Context(devices[0]);
    second.context = cl::Context(devices[1]);
    first.program = cltour::build_program(first.context, kernel_file);
    second.program = cltour::build_program(second.context, kernel_file);
  }
  // A queue belongs to one device. Each is in order, but nothing orders one after the other.
  first.queue = cl::CommandQueue(first.context, devices[0], CL_QUEUE_PROFILING_ENABLE);
  second.queue = cl::CommandQueue(second.context, devices[1], CL_QUEUE_PROFILING_ENABLE);
  return {first, second};
}

// struct Job { Side first, second; bool one_context; std::size_t n, bytes;
//     std::vector<float> a, host_sum, result;
//     cl::Buffer device_a, device_b, sum, sum_on_second, square; cl::Kernel add, multiply;
//     cl::Event written, added, fetched, passed_on, multiplied, read; };

// As in lesson 7, a Job holds the vectors, the buffers, the kernels and an event for each command.
Job make_job(const std::array<Side, 2>& sides, const std::vector<float>& a, std::vector<float> b) {
  const auto& [first, second] = sides;
  std::vector<float> nan(a.size(), NAN);  // A command that runs too early spoils the result.
  Job job{.first = first, .second = second, .a = a, .host_sum = nan, .result = nan};
  job.one_context = first.context.get() == second.context.get();
  job.n = a.size();
  job.bytes = job.n * sizeof(float);

  constexpr cl_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
  job.device_a = cl::Buffer(first.context, flags, job.bytes, nan.data());
  job.device_b =
      cl::Buffer(first.context, flags, job.bytes, b.data());  // Only a is uploaded later.
  job.sum = cl::Buffer(first.context, flags, job.bytes, nan.data());
  job.square = cl::Buffer(second.context, flags, job.bytes, nan.data());
  // In one context both devices use the same buffer. Otherwise the second needs one of its own.
  job.sum_on_second =
      job.one_context ? job.sum : cl::Buffer(second.context, flags, job.bytes, nan.data());

  job.add = cltour::make_kernel(first.program, "add");
  cltour::set_args(job.add, job.device_a, job.device_b, job.sum);
  job.multiply = cltour::make_kernel(second.program, "multiply");
  cltour::set_args(job.multiply, job.sum_on_second, job.sum_on_second, job.square);
  return job;
}

// Neither half waits. Between two contexts, the sum travels through the host's vector host_sum.
void enqueue_first_half(Job& job) {
  const cl::CommandQueue& queue = job.first.queue;
  queue.enqueueWriteBuffer(job.device_a, CL_FALSE, 0, job.bytes, job.a.data(), nullptr,
                           &job.written);
  queue.enqueueNDRangeKernel(job.add, cl::NullRange, job.n, cl::NullRange, nullptr, &job.added);
  if (!job.one_context) {
    queue.enqueueReadBuffer(job.sum, CL_FALSE, 0, job.bytes, job.host_sum.data(), nullptr,
                            &job.fetched);
  }
}

void enqueue_second_half(Job& job) {
  const cl::CommandQueue& queue = job.second.queue;
  if (!job.one_context) {
    queue.enqueueWriteBuffer(job.sum_on_second, CL_FALSE, 0, job.bytes, job.host_sum.data(),
                             nullptr, &job.passed_on);
  }
  queue.enqueueNDRangeKernel(job.multiply, cl::NullRange, job.n, cl::NullRange, nullptr,
                             &job.multiplied);
  queue.enqueueReadBuffer(job.square, CL_FALSE, 0, job.bytes, job.result.data(), nullptr,
                          &job.read);
  queue.flush();
}

// In one context, a queue can wait for an event of another.
void run_in_one_context(Job& job) {
  enqueue_first_half(job);
  std::vector<cl::Event> first_is_done(1);
  job.first.queue.enqueueMarkerWithWaitList(nullptr, &first_is_done[0]);
  // Until its queue is flushed, the marker need never run, and the second would wait for ever.
  job.first.queue.flush();

  job.second.queue.enqueueBarrierWithWaitList(&first_is_done);
  enqueue_second_half(job);

  // Everything is enqueued, and the host has not waited yet. It could do other work here.
  job.read.wait();
}

// A function to call later. Its future tells when it has run, and passes its exception on.
using Task = std::packaged_task<void()>;

// The driver calls this on a thread of its own. A callback may enqueue, but must not wait.
static void CL_CALLBACK run_task(cl_event /*event*/, cl_int /*status*/, void* data) {
  const std::unique_ptr<Task> task(static_cast<Task*>(data));
  (*task)();
}

// An event means nothing in another context. Nor may the second half be enqueued early, since a
// driver may copy host_sum as soon as the write is enqueued. So a callback enqueues it, once the
// sum has arrived on the host.
void run_across_contexts(Job& job) {
  enqueue_first_half(job);
  auto* second_half = new Task([&job] { enqueue_second_half(job); });  // run_task deletes it.
  std::future<void> enqueued = second_half->get_future();
  job.fetched.setCallback(CL_COMPLETE, run_task, second_half);
  job.first.queue.flush();

  // Here too the host could do other work.
  job.first.queue.finish();
  enqueued.get();
  job.read.wait();
}

// For a machine with one device: two sub-devices, each with half of its compute units. A device
// that cannot be split is used twice.
std::array<cl::Device, 2> split_in_two(cl::Device device) {
  const cl_uint units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
  const auto ways = device.getInfo<CL_DEVICE_PARTITION_PROPERTIES>();
  if (units < 2 || std::ranges::count(ways, CL_DEVICE_PARTITION_EQUALLY) == 0)
    return {device, device};

  // How to split, the compute units of each part, and 0 to end the list.
  const cl_device_partition_property halves[] = {CL_DEVICE_PARTITION_EQUALLY, units / 2, 0};
  std::vector<cl::Device> parts;
  device.createSubDevices(halves, &parts);
  // One more reference, never given back: PoCL 3.1 uses a sub-device's memory after its release.
  for (const cl::Device& part : parts) clRetainDevice(part.get());
  return {parts[0], parts[1]};
}
