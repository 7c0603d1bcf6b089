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

Json say_rates(const std::vector<Rate>& rates) {
  Table table = {{"host memory", "upload, GB/s", "download, GB/s"}};
  Json::Array entries;
  for (const Rate& rate : rates) {
    table.push_back({rate.memory, fmt::format("{:.1f}", rate.upload_gb_s),
                     fmt::format("{:.1f}", rate.download_gb_s)});
    entries.emplace_back(Json::Object{{"memory", rate.memory},
                                      {"upload_gb_s", rate.upload_gb_s},
                                      {"download_gb_s", rate.download_gb_s}});
  }
  say("");
  say_table(table, "lrr");
  return entries;
}

}  // namespace

int report(const cl::Device& device, const std::vector<Rate>& rates, const Job& job,
           const Run& whole, const Run& pipelined, const Options& options) {
  say_device(device);
  const Json rate_entries = say_rates(rates);
  const std::vector<Timeline> timelines = {
      timeline_of("Whole", whole),
      timeline_of(fmt::format("In {} chunks", options.chunks), pipelined)};
  say_timelines(timelines);

  // At best, the slowest stage never waits, and the other two add one chunk each.
  const Chunk& all = whole.chunks[0];
  const std::vector<double> stages = {elapsed_ms(all.uploaded), elapsed_ms(all.computed),
                                      elapsed_ms(all.downloaded)};
  const double sum = stages[0] + stages[1] + stages[2];
  const double slowest = std::ranges::max(stages);
  const double ideal = sum / (slowest + (sum - slowest) / static_cast<double>(options.chunks));
  say("\n{} of pinned memory, {} multiply-add(s) an element",
      format_bytes(static_cast<double>(job.input.values.size_bytes())), job.work);
  say("  stages     {:.2f} ms up, {:.2f} ms computing, {:.2f} ms down", stages[0], stages[1],
      stages[2]);
  say("  whole      {:.2f} ms", whole.ms);
  say("  in chunks  {:.2f} ms", pipelined.ms);
  say("  gain       {:.2f}x; the ideal for these stages is {:.2f}x", whole.ms / pipelined.ms,
      ideal);
  if (device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() || device_kind(device) != "GPU") {
    say("");
    say_wrapped(
        "This device has no bus to hide. A transfer is a copy within the same memory, by the same "
        "cores that "
        "run the kernel, so overlap gains nothing. Any difference comes from caches, and from "
        "cores that a "
        "single copy leaves idle.");
  }
  save_timelines(timelines, options);
  return conclude(device, first_wrong({whole.verdict, pipelined.verdict}),
                  {{"rates", rate_entries},
                   {"chunks", options.chunks},
                   {"work", job.work},
                   {"stage_ms", stages},
                   {"serial_ms", whole.ms},
                   {"overlapped_ms", pipelined.ms},
                   {"gain", whole.ms / pipelined.ms},
                   {"ideal_gain", ideal}});
}
