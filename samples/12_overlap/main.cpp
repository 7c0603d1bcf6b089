// Lesson 12: while one chunk is computed, the next is on its way in and the last on its way out.
#include "overlap.hpp"

// Each queue is in order, so it takes the chunks in turn. Events order one chunk's three stages.
// With one chunk, nothing can overlap: that is the job done whole.
void pipeline(const Queues& queues, Job& job, std::vector<Chunk>& chunks) {
  for (Chunk& chunk : chunks) {
    const std::size_t bytes = chunk.count * sizeof(cl_uint);
    queues.upload.enqueueWriteBuffer(chunk.buffer, CL_FALSE, 0, bytes,
                                     &job.input.values[chunk.first], nullptr, &chunk.uploaded);
    queues.upload.flush();

    const std::vector<cl::Event> after_upload = {chunk.uploaded};
    queues.compute.enqueueNDRangeKernel(job.kernel_for(chunk.buffer, chunk.count), cl::NullRange,
                                        cltour::round_up(chunk.count, 256), cl::NullRange,
                                        &after_upload, &chunk.computed);
    queues.compute.flush();

    const std::vector<cl::Event> after_kernel = {chunk.computed};
    queues.download.enqueueReadBuffer(chunk.buffer, CL_FALSE, 0, bytes,
                                      &job.output.values[chunk.first], &after_kernel,
                                      &chunk.downloaded);
    queues.download.flush();
  }
  queues.download.finish();
}

Run measure(const Queues& queues, Job& job, std::size_t chunks) {
  // Each chunk has a buffer of its own: while one queue writes a buffer, no other may use it.
  const cl::Context context = queues.upload.getInfo<CL_QUEUE_CONTEXT>();
  const std::size_t n = job.input.values.size();
  Run run;
  for (std::size_t i = 0; i < chunks; ++i) {
    const std::size_t first = n * i / chunks;
    const std::size_t count = n * (i + 1) / chunks - first;
    run.chunks.push_back(
        {first, count, cl::Buffer(context, CL_MEM_READ_WRITE, count * sizeof(cl_uint))});
  }

  job.poison_output();
  cltour::Progress progress;
  run.ms = cltour::warm_median(5, [&] {
    progress.show(fmt::format("timing {} chunk(s)", chunks));
    const cltour::Stopwatch stopwatch;
    pipeline(queues, job, run.chunks);
    return stopwatch.ms();
  });
  run.verdict = job.verify();
  return run;
}

// Overlap gains most when the stages are equal, so look for the work that takes as long as a
// transfer.
void balance_work(const Queues& queues, Job& job) {
  for (int round = 0; round < 3; ++round) {
    const Chunk whole = measure(queues, job, 1).chunks[0];
    const double transfer =
        (cltour::elapsed_ms(whole.uploaded) + cltour::elapsed_ms(whole.downloaded)) / 2;
    const double work =
        static_cast<double>(job.work) * transfer / cltour::elapsed_ms(whole.computed);
    job.work = static_cast<std::size_t>(std::clamp(work, 1.0, 1e6));
  }
}

int main(int argc, char** argv) try {
  const Options options = parse_options(argc, argv);
  const cl::Device device = cltour::select_device(options.device);
  const std::size_t count = element_count(options, device);
  const cl::Context context(device);
  const Queues queues{{context, device, CL_QUEUE_PROFILING_ENABLE},
                      {context, device, CL_QUEUE_PROFILING_ENABLE},
                      {context, device, CL_QUEUE_PROFILING_ENABLE}};

  Job job(queues.upload, cltour::build_program(context, options.kernel("scramble.cl")), count);
  const std::vector<Rate> rates = measure_rates(queues.upload, job);
  if (options.work == 0) {
    balance_work(queues, job);
  } else {
    job.work = options.work;
  }
  const Run whole = measure(queues, job, 1);
  const Run pipelined = measure(queues, job, options.chunks);
  return report(device, rates, job, whole, pipelined, options);
} catch (...) {
  return cltour::report_failure();
}
