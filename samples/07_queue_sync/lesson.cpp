// Lesson 7: an out-of-order queue orders nothing until we say so.
// The job is (a + b) * b, in five commands: two uploads, an add, a multiply and a read.
#include "lesson.hpp"

#include <cmath>

#include "cltour/program.hpp"

// Here and below, a type in a comment is a copy from lesson.hpp.
// using Events = std::vector<cl::Event>;
// struct Job { cl::CommandQueue queue; std::size_t n, bytes; std::vector<float> a, b, result;
//     cl::Buffer device_a, device_b, sum, product; cl::Kernel add, multiply; Events uploads;
//     cl::Event added, multiplied, read; };

// A Job holds the queue, the vectors, the buffers and the kernels, and an event for each command.
Job make_job(const cl::Context& context, const cl::Device& device, const cl::Program& program,
             const std::vector<float>& a, const std::vector<float>& b, bool out_of_order) {
  Job job{.n = a.size(), .bytes = a.size() * sizeof(float), .a = a, .b = b};
  const cl_command_queue_properties order =
      out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0;
  job.queue = cl::CommandQueue(context, device, order | CL_QUEUE_PROFILING_ENABLE);

  // Every buffer starts as NaN, so a command that runs too early spoils the result.
  std::vector<float> nan(job.n, NAN);
  job.result = nan;
  for (cl::Buffer* buffer : {&job.device_a, &job.device_b, &job.sum, &job.product}) {
    *buffer = cl::Buffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, job.bytes, nan.data());
  }

  // Each kernel takes two inputs and an output.
  job.add = cltour::make_kernel(program, "add");
  cltour::set_args(job.add, job.device_a, job.device_b, job.sum);
  job.multiply = cltour::make_kernel(program, "multiply");
  cltour::set_args(job.multiply, job.sum, job.device_b, job.product);
  return job;
}

// using HostWork = std::function<void()>;

// Six ways to order the job follow. Each calls `meanwhile`, which is whatever else the host has to
// do, as early as it can. Events is a std::vector<cl::Event>.
void with_barriers(Job& job, const HostWork& meanwhile) {
  const cl::CommandQueue& queue = job.queue;
  queue.enqueueWriteBuffer(job.device_a, CL_FALSE, 0, job.bytes, job.a.data(), nullptr,
                           &job.uploads[0]);
  queue.enqueueWriteBuffer(job.device_b, CL_FALSE, 0, job.bytes, job.b.data(), nullptr,
                           &job.uploads[1]);

  // 1. The queue waits for both uploads. The host does not: this call returns at once.
  queue.enqueueBarrierWithWaitList(&job.uploads);
  queue.enqueueNDRangeKernel(job.add, cl::NullRange, job.n, cl::NullRange, nullptr, &job.added);

  // 2. The multiply names the add's event in its wait list, the argument before the last.
  const Events after_add = {job.added};
  queue.enqueueNDRangeKernel(job.multiply, cl::NullRange, job.n, cl::NullRange, &after_add,
                             &job.multiplied);

  // 3. With no list, a barrier waits for everything before it.
  queue.enqueueBarrierWithWaitList();

  // A flush orders nothing. It only makes sure that the device starts while the host is busy.
  queue.flush();
  meanwhile();

  // CL_TRUE waits for this one command. It is the barrier that puts it after the multiply.
  queue.enqueueReadBuffer(job.product, CL_TRUE, 0, job.bytes, job.result.data(), nullptr,
                          &job.read);
}

// The same commands with short names. `after` is the wait list, and defaults to an empty one.
void upload(Job& job, const Events& after) {
  job.queue.enqueueWriteBuffer(job.device_a, CL_FALSE, 0, job.bytes, job.a.data(), &after,
                               &job.uploads[0]);
  job.queue.enqueueWriteBuffer(job.device_b, CL_FALSE, 0, job.bytes, job.b.data(), &after,
                               &job.uploads[1]);
}

void add(Job& job, const Events& after) {
  job.queue.enqueueNDRangeKernel(job.add, cl::NullRange, job.n, cl::NullRange, &after, &job.added);
}

void multiply(Job& job, const Events& after) {
  job.queue.enqueueNDRangeKernel(job.multiply, cl::NullRange, job.n, cl::NullRange, &after,
                                 &job.multiplied);
}

void read_back(Job& job, cl_bool blocking, const Events& after) {
  job.queue.enqueueReadBuffer(job.product, blocking, 0, job.bytes, job.result.data(), &after,
                              &job.read);
}

// Each command names what it needs, and nothing else is held back.
void with_events(Job& job, const HostWork& meanwhile) {
  upload(job);
  add(job, job.uploads);
  multiply(job, {job.added});
  read_back(job, CL_FALSE, {job.multiplied});
  job.queue.flush();
  meanwhile();
  job.read.wait();
}

// A marker is one event for "everything so far". It holds back only the commands that name it.
void with_markers(Job& job, const HostWork& meanwhile) {
  cl::Event uploaded, computed;
  upload(job);
  job.queue.enqueueMarkerWithWaitList(nullptr, &uploaded);
  add(job, {uploaded});
  multiply(job, {job.added});
  job.queue.enqueueMarkerWithWaitList(nullptr, &computed);
  job.queue.flush();
  meanwhile();
  read_back(job, CL_TRUE, {computed});
}

// The host does the waiting, and the device idles until the host has woken and enqueued more.
void with_host_waits(Job& job, const HostWork& meanwhile) {
  upload(job);
  cl::WaitForEvents(job.uploads);
  add(job);
  job.added.wait();
  multiply(job);
  job.queue.flush();
  meanwhile();
  job.multiplied.wait();
  read_back(job, CL_TRUE);
}

// The same with no events: each finish waits for all that is in the queue.
void with_finish(Job& job, const HostWork& meanwhile) {
  upload(job);
  job.queue.finish();
  add(job);
  job.queue.finish();
  multiply(job);
  job.queue.flush();
  meanwhile();
  job.queue.finish();
  read_back(job, CL_TRUE);
}

// This one is for a job made with out_of_order false. Its queue needs none of the above.
void in_order(Job& job, const HostWork& meanwhile) {
  upload(job);
  add(job);
  multiply(job);
  job.queue.flush();
  meanwhile();
  read_back(job, CL_TRUE);
}
