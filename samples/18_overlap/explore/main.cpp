#include "lesson.hpp"
#include "support/support.hpp"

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

struct Run {
  std::vector<Chunk> chunks;  ///< With the events of this run.
  double ms = 0;
  Verdict verdict;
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
    throw bad_input("{} is past the limit of 8191 MiB, which 32-bit indices set", what);
  return count;
}

// Times three ways to move as many bytes as `pinned` has.
void show_rates(Report& report, const cl::CommandQueue& queue, const Pinned& pinned) {
  const std::size_t bytes = pinned.values.size_bytes();
  const cl::Buffer buffer(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, bytes);
  const auto gb_s = [&](const std::function<void()>& transfer) {
    const double ms = median_run(3, [&] {
      const Stopwatch stopwatch;
      transfer();
      queue.finish();
      return stopwatch.ms();
    });
    return static_cast<double>(bytes) / 1e6 / ms;
  };
  Table table;
  const auto add = [&](const char* memory, const auto& upload, const auto& download) {
    table.push_back({{"memory", memory, "host memory"},
                     {"upload_gb_s", gb_s(upload), "upload, GB/s", "{:.1f}"},
                     {"download_gb_s", gb_s(download), "download, GB/s", "{:.1f}"}});
  };
  std::vector<cl_uint> pageable(pinned.values.size());
  for (cl_uint* host : {pageable.data(), pinned.values.data()}) {
    add(
        host == pageable.data() ? "pageable" : "pinned",
        [&] { queue.enqueueWriteBuffer(buffer, CL_FALSE, 0, bytes, host); },
        [&] { queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, host); });
  }

  // Mapping lends the buffer to the host, which then does the copy itself.
  const auto by_mapping = [&](cl_map_flags flags) {
    void* mapped = queue.enqueueMapBuffer(buffer, CL_TRUE, flags, 0, bytes);
    if (flags == CL_MAP_READ) {
      std::memcpy(pageable.data(), mapped, bytes);
    } else {
      std::memcpy(mapped, pageable.data(), bytes);
    }
    queue.enqueueUnmapMemObject(buffer, mapped);
  };
  add(
      "mapped", [&] { by_mapping(CL_MAP_WRITE_INVALIDATE_REGION); },
      [&] { by_mapping(CL_MAP_READ); });
  report.say("");
  report.show_table("rates", table);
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

// Returns the run whose time is the median, so that the picture shows the time that is printed.
Run measure(Job& job, std::size_t how_many, std::size_t repeats) {
  const Progress progress("timing " + counted(how_many, "chunk"));
  std::vector<Chunk> chunks = cut_into_chunks(job.queues.upload.getInfo<CL_QUEUE_CONTEXT>(),
                                              job.input.values.size(), how_many);
  std::vector<Verdict> verdicts;
  const auto run_once = [&] {
    std::memset(job.output.values.data(), 0xEE, job.output.values.size_bytes());
    const Stopwatch stopwatch;
    run_pipeline(job.queues, job.kernel, static_cast<cl_uint>(job.work), job.input, job.output,
                 chunks);
    const double ms = stopwatch.ms();
    verdicts.push_back(check_output(job));
    return Run{chunks, ms};
  };
  Run run = median_run(repeats, run_once, &Run::ms);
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

Timeline timeline_of(const std::string& title, const Run& run) {
  Timeline timeline(title);
  for (std::size_t i = 0; i < run.chunks.size(); ++i) {
    timeline.add("upload", fmt::format("upload {}", i + 1), run.chunks[i].uploaded);
    timeline.add("compute", fmt::format("compute {}", i + 1), run.chunks[i].computed);
    timeline.add("download", fmt::format("download {}", i + 1), run.chunks[i].downloaded);
  }
  return timeline;
}

void show_gain(Report& report, const cl::Device& device, std::size_t work, const Run& whole,
               const Run& pipelined, const CommonOptions& options) {
  const std::size_t chunks = pipelined.chunks.size();
  const std::vector<Timeline> timelines = {
      timeline_of("Whole", whole), timeline_of("In " + counted(chunks, "chunk"), pipelined)};
  say_timelines(report, timelines);

  // At best, the slowest stage never waits, and the other two add one chunk each.
  const Chunk& all = whole.chunks[0];
  const std::vector<double> stages = {elapsed_ms(all.uploaded), elapsed_ms(all.computed),
                                      elapsed_ms(all.downloaded)};
  const double sum = stages[0] + stages[1] + stages[2];
  const double slowest = std::ranges::max(stages);
  const double ideal = sum / (slowest + (sum - slowest) / static_cast<double>(chunks));
  report.say("\n{} of pinned memory, {} multiply-add(s) an element",
             format_bytes(all.count * sizeof(cl_uint)), work);
  report.say("  stages     {:.2f} ms up, {:.2f} ms computing, {:.2f} ms down", stages[0], stages[1],
             stages[2]);
  report.say("  whole      {:.2f} ms", whole.ms);
  report.say("  in chunks  {:.2f} ms", pipelined.ms);
  const double gain = whole.ms / pipelined.ms;
  report.say("  gain       {:.2f}x; the ideal for these stages is {:.2f}x", gain, ideal);
  if (device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() || device_kind(device) != "GPU") {
    report.say("");
    report.say_wrapped(fmt::format(
        "This device has no bus to hide: a transfer is a copy within the same memory. {}",
        gain < 1.1 ? "Here the chunks gain less than a tenth."
                   : "Chunks can still gain, as here: one may stay in the cache from stage to "
                     "stage, and a kernel can use the cores that a copy leaves idle."));
  }
  save_timelines(timelines, options.svg, options.trace);
  report.add({{"chunks", chunks},
              {"work", work},
              {"stage_ms", stages},
              {"serial_ms", whole.ms},
              {"overlapped_ms", pipelined.ms},
              {"gain", gain},
              {"ideal_gain", ideal}});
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
