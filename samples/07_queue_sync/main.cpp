// Lesson 7: an out-of-order queue orders nothing until we say so.
#include "queue_sync.hpp"

// The classic chain, with three links.
void with_barrier(const cl::CommandQueue& queue, Job& job) {
  queue.enqueueWriteBuffer(job.a, CL_FALSE, 0, job.bytes, job.host_a.data(), nullptr,
                           &job.uploads[0]);
  queue.enqueueWriteBuffer(job.b, CL_FALSE, 0, job.bytes, job.host_b.data(), nullptr,
                           &job.uploads[1]);

  // Link 1. The queue waits for both uploads. The host does not: this call returns at once.
  queue.enqueueBarrierWithWaitList(&job.uploads);
  queue.enqueueNDRangeKernel(job.add, cl::NullRange, job.n, cl::NullRange, nullptr, &job.added);

  // Link 2. The multiply names the add in its wait list.
  const Events after_add = {job.added};
  queue.enqueueNDRangeKernel(job.multiply, cl::NullRange, job.n, cl::NullRange, &after_add,
                             &job.multiplied);

  // Link 3. With no list, a barrier waits for everything before it.
  queue.enqueueBarrierWithWaitList();

  // A flush orders nothing. It only makes sure that the device starts while the host is busy.
  queue.flush();
  job.work_on_host();

  // Blocking waits for this one command. It is the barrier that puts it after the multiply.
  queue.enqueueReadBuffer(job.product, CL_TRUE, 0, job.bytes, job.result.data(), nullptr,
                          &job.read);
}

Outcome run(const Way& way, const cl::CommandQueue& queue, const cl::Program& program,
            std::size_t n) {
  Outcome outcome{way, queue, Job(program, n)};
  outcome.started = cltour::host_ms();
  way.run(queue, outcome.job);
  outcome.ended = cltour::host_ms();
  return outcome;
}

int main(int argc, char** argv) try {
  const Options options = parse_options(argc, argv);
  const cl::Device device = cltour::select_device(options.device);
  const std::size_t n = size_for(options, device);
  const cl::Context context(device);
  const cl::Program program = cltour::build_program(context, options.kernel("add_multiply.cl"));

  // The first launch of a kernel is slow, so get it out of the way.
  const cl::CommandQueue in_order(context, device, CL_QUEUE_PROFILING_ENABLE);
  run({"warm-up", with_in_order_queue}, in_order, program, n);

  std::vector<Outcome> outcomes;
  for (const Way& way : options.ways) {
    const cl_command_queue_properties order =
        way.run == with_in_order_queue ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    const cl::CommandQueue queue(context, device, order | CL_QUEUE_PROFILING_ENABLE);
    outcomes.push_back(run(way, queue, program, n));
  }
  return report(device, outcomes, options);
} catch (...) {
  return cltour::report_failure();
}
