#include "overlap.hpp"

using namespace cltour;

namespace {

Timeline timeline_of(const std::string& title, const Run& run) {
  Timeline timeline(title);
  for (std::size_t i = 0; i < run.chunks.size(); ++i) {
    timeline.add("upload", fmt::format("upload {}", i + 1), run.chunks[i].uploaded);
    timeline.add("compute", fmt::format("compute {}", i + 1), run.chunks[i].computed);
    timeline.add("download", fmt::format("download {}", i + 1), run.chunks[i].downloaded);
  }
  return timeline;
}

}  // namespace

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
  report.say("  gain       {:.2f}x; the ideal for these stages is {:.2f}x", whole.ms / pipelined.ms,
             ideal);
  if (device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() || device_kind(device) != "GPU") {
    report.say("");
    report.say_wrapped(
        "This device has no bus to hide. A transfer is a copy within the same memory, by the same "
        "cores that run the kernel, so overlap gains nothing. Any difference comes from caches, "
        "and from cores that a single copy leaves idle.");
  }
  save_timelines(timelines, options.svg, options.trace);
  report.add({{"chunks", chunks},
              {"work", work},
              {"stage_ms", stages},
              {"serial_ms", whole.ms},
              {"overlapped_ms", pipelined.ms},
              {"gain", whole.ms / pipelined.ms},
              {"ideal_gain", ideal}});
}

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
