// Lesson 8: one device's queue waits for another's, and the host waits for neither.
#include "dual_device.hpp"
#include "support/overtake.hpp"

void run(const cltour::DevicePair& pair, const cl::CommandQueue& first,
         const cl::CommandQueue& second, Job& job, bool wait_for_marker) {
  const bool two_contexts = pair.pairing == cltour::Pairing::cross_platform;

  // Only for the mistake: a gate holds the first queue back, so that the race is lost.
  cl::UserEvent gate = wait_for_marker ? cl::UserEvent() : cl::UserEvent(pair.contexts[0]);
  const Events held = wait_for_marker ? Events{} : Events{gate};

  // The first device writes and computes. Its marker stands for "all of that is done".
  first.enqueueWriteBuffer(job.a, CL_FALSE, 0, job.bytes, job.host_a.data(), &held, &job.written);
  first.enqueueNDRangeKernel(job.add, cl::NullRange, job.n, cl::NullRange, nullptr, &job.added);
  if (two_contexts) {  // Buffers cannot cross contexts, so the data goes through the host.
    first.enqueueReadBuffer(job.sum, CL_FALSE, 0, job.bytes, job.host_sum.data(), nullptr,
                            &job.fetched);
  }
  cl::Event marker;
  first.enqueueMarkerWithWaitList(nullptr, &marker);

  if (wait_for_marker) {
    // Nor can events, so there a user event of the second context stands in for the marker.
    const Events ready = {two_contexts ? bridge(marker, pair.contexts[1]) : marker};
    // Until its queue is flushed, the marker need never run, and the second would wait for ever.
    first.flush();
    second.enqueueBarrierWithWaitList(&ready);
  }

  if (two_contexts) {
    second.enqueueWriteBuffer(job.sum_seen, CL_FALSE, 0, job.bytes, job.host_sum.data(), nullptr,
                              &job.passed_on);
  }
  second.enqueueNDRangeKernel(job.multiply, cl::NullRange, job.n, cl::NullRange, nullptr,
                              &job.multiplied);
  second.enqueueReadBuffer(job.product, CL_FALSE, 0, job.bytes, job.result.data(), nullptr,
                           &job.read);
  second.flush();

  // Everything is enqueued, and the host has not waited yet.
  if (!wait_for_marker) cltour::let_overtake(job.read, gate);
  first.finish();
  second.finish();
}

int main(int argc, char** argv) try {
  const Options options = parse_options(argc, argv);
  const cltour::DevicePair pair = cltour::pair_devices(options);
  for (const cl::Device& device : pair.devices) cltour::check_vectors_fit(4, options.size, device);
  const std::array<cl::Program, 2> programs =
      cltour::build_for_pair(pair, options.kernel("add_multiply.cl"));

  // A queue belongs to one device, so two devices need two.
  const cl::CommandQueue first(pair.contexts[0], pair.devices[0], CL_QUEUE_PROFILING_ENABLE);
  const cl::CommandQueue second(pair.contexts[1], pair.devices[1], CL_QUEUE_PROFILING_ENABLE);

  // The first launch of a kernel is slow, so get it out of the way.
  Job warm_up(pair, programs, options.size);
  run(pair, first, second, warm_up, true);

  Job job(pair, programs, options.size);
  run(pair, first, second, job, options.sync == "marker");
  return report(pair, job, options);
} catch (...) {
  return cltour::report_failure();
}
