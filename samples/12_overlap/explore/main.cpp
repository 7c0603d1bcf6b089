#include "overlap.hpp"

using namespace cltour;

namespace {

struct Options : CommonOptions {
  std::size_t mib = 0, chunks = 32, work = 0;
};

struct Job {
  Queues queues;
  cl::Kernel kernel;
  Pinned input, output;
  std::size_t work = 1;
};

Options parse_options(int argc, char** argv) {
  Options options;
  CommandLine command_line(
      "cltour-overlap", "Hides transfers behind kernels, with three queues.",
      {"cltour-overlap", "cltour-overlap --size 512 --chunks 32 --work 1000 --trace trace.json"});
  command_line.common(options, Draws::timeline);
  command_line.count("--size", options.mib, "MiB of data (default 256 on a GPU, else 16)");
  command_line.count("--chunks", options.chunks, "Pieces that the data is cut into", 4096);
  command_line.count("--work", options.work,
                     "Multiply-adds an element (default: as long as a transfer)", 1000000);
  command_line.parse(argc, argv);
  return options;
}

std::size_t element_count(const Options& options, const cl::Device& device) {
  const std::size_t mib = options.mib;
  if (mib == 0) return suitable_length(device, device_kind(device) == "GPU" ? 1 << 26 : 1 << 22);

  // The input, the output, and the device's copy for each of the two versions.
  const std::string what = fmt::format("a size of {} MiB", mib);
  check_buffers_fit(std::vector<double>(4, static_cast<double>(mib << 20)), device, what);
  const std::size_t count = (mib << 20) / sizeof(cl_uint);
  if (count > max_extent)
    throw Error(Failure::bad_input,
                what + " is past the limit of 8191 MiB, which 32-bit indices set");
  return count;
}

// The kernel's steps add up to one multiply and one add, so the host need not take them all.
Verdict check_output(const Job& job) {
  cl_uint times = 1, plus = 0;
  for (std::size_t step = 0; step < job.work; ++step) {
    times *= factor;
    plus = plus * factor + increment;
  }
  const cl_uint* input = job.input.values.data();
  const cl_uint* output = job.output.values.data();
  const std::size_t count = job.input.values.size();
  for (std::size_t i = 0; i < count; ++i) {
    if (output[i] == input[i] * times + plus) continue;
    return {false, fmt::format("element {} should be {} and is {}", i, input[i] * times + plus,
                               output[i])};
  }
  return {true, fmt::format("all {} elements match the host's", count)};
}

Run measure(Job& job, std::size_t chunks, std::size_t repeats) {
  const Progress progress("timing " + counted(chunks, "chunk"));
  Run run{cut_into_chunks(job.queues.upload.getInfo<CL_QUEUE_CONTEXT>(), job.input.values.size(),
                          chunks)};
  std::vector<Verdict> verdicts;
  run.ms = median_run(repeats, [&] {
    std::memset(job.output.values.data(), 0xEE, job.output.values.size_bytes());
    const Stopwatch stopwatch;
    run_pipeline(job.queues, job.kernel, static_cast<cl_uint>(job.work), job.input, job.output,
                 run.chunks);
    const double ms = stopwatch.ms();
    verdicts.push_back(check_output(job));
    return ms;
  });
  run.verdict = first_wrong(verdicts);
  return run;
}

// Overlap gains most when the stages are equal, so look for the work that takes as long as a
// transfer.
void balance_work(Job& job) {
  for (int round = 0; round < 3; ++round) {
    const Chunk whole = measure(job, 1, 1).chunks[0];
    const double transfer = (elapsed_ms(whole.uploaded) + elapsed_ms(whole.downloaded)) / 2;
    const double work = static_cast<double>(job.work) * transfer / elapsed_ms(whole.computed);
    job.work = static_cast<std::size_t>(std::clamp(work, 1.0, 1e6));
  }
}

int explore(int argc, char** argv, Report& report) {
  const Options options = parse_options(argc, argv);
  pin_pocl_threads();
  const cl::Device device = select_device(options.device);
  const std::size_t count = element_count(options, device);
  const cl::Context context(device);
  const Queues queues = make_queues(context, device);
  require_timestamps(queues.upload);  // Only they can show what overlaps.
  Job job{queues, make_kernel(build_program(context, options.kernel("scramble.cl")), "scramble"),
          pin(context, queues.upload, count), pin(context, queues.upload, count)};
  for (std::size_t i = 0; i < count; ++i)
    job.input.values[i] = static_cast<cl_uint>(i * 2654435761U);

  report.show_device(device);
  show_rates(report, queues.upload, job.output);
  job.work = std::max<std::size_t>(options.work, 1);
  if (options.work == 0) balance_work(job);
  const Run whole = measure(job, 1, 5);
  const Run pipelined = measure(job, options.chunks, 5);
  unpin(queues.upload, job.input);
  unpin(queues.upload, job.output);
  show_gain(report, device, job.work, whole, pipelined, options);
  return report.show_verdict(first_wrong({whole.verdict, pipelined.verdict}));
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, explore);
}
