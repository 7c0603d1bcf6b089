// The check, the results and the speed of the first variant, as text and as JSON.
#include "experiment.hpp"

namespace cltour::run {
namespace {

constexpr std::size_t numbers_shown = 8, printed_lines_shown = 20, accesses_shown = 24;

// The line that launched it is ours, and would tell the reader nothing.
void say_diagnosis(const Report& report, const Json& diagnosis, const char* grade) {
  const auto text = [&](const char* key) { return diagnosis[key].get<std::string>(); };
  report.say("\n{}{}: {}", text("kind"), grade, text("what"));
  const std::string details = text("details");
  for (const std::string_view line : split(trim(details), '\n')) {
    if (!line.empty()) report.say("  {}", line.substr(0, line.rfind("; launched at ")));
  }
  if (text("kind") != "bounds") report.say_wrapped(text("why"), "  Why: ");
  report.say_wrapped(text("fix"), "  Fix: ");
}

std::vector<std::string> gaps_in(const Json& check) {
  std::vector<std::string> gaps = check["not_modelled"];
  for (const auto& reason : check["launches"]["reasons"].items())
    gaps.push_back("the inside of the kernel, as " + reason.key());
  return gaps;
}

bool has_ended_well(Report& report, const Outcome& outcome) {
  if (!outcome.failure.empty())
    report.show_verdict({false, "the launch failed: " + outcome.failure});
  return outcome.failure.empty();
}

void show_lines(Report& report, const Counts& counts) {
  std::multimap<Line, std::vector<std::string>> rows;
  Json accesses = Json::array(), branches = Json::array();
  for (const Access& one : counts.accesses) {
    rows.insert({one.line, {one.line.text(), one.verb + " " + one.argument, one.description()}});
    accesses.push_back({{"file", one.line.file},
                        {"line", one.line.number},
                        {"argument", one.argument},
                        {"space", one.space},
                        {"access", one.verb},
                        {"pattern", one.pattern},
                        {"items", one.offsets.size()},
                        {"runs", one.runs}});
    if (one.pattern == "strided") accesses.back()["stride"] = one.stride;
    if (one.space == "local") accesses.back()["bank_conflict"] = std::lround(one.turns);
  }
  for (const auto& [line, items, majority] : counts.branches) {
    rows.insert({line,
                 {line.text(), "branches",
                  fmt::format("divergent: {} of {} neighbouring items go another way",
                              items - majority, items)}});
    branches.push_back(
        {{"file", line.file}, {"line", line.number}, {"items", items}, {"majority", majority}});
  }
  std::vector<std::vector<std::string>> shown;
  for (const auto& [line, row] : rows) {
    if (shown.size() < accesses_shown) shown.push_back(row);
  }
  report.say_text(align_columns(shown, "lll"));
  if (rows.size() > shown.size())
    report.say("  and {} more, which --json lists", rows.size() - shown.size());
  report.add({{"accesses", accesses}, {"branches", branches}});
}

void show_advice(Report& report, const std::vector<Advice>& advice, const cl::Device& device) {
  Json list = Json::array();
  for (const Advice& one : advice) {
    report.say("");
    report.say_wrapped(one.what, "Seen: ");
    report.say_wrapped(fmt::format("{} See {}", one.fix, one.lesson), "Try:  ");
    if (one.is_for_gpu_only && device_kind(device) != "GPU")
      report.say("      This matters only on a GPU.");
    list.push_back({{"kind", one.kind},
                    {"what", one.what},
                    {"fix", one.fix},
                    {"lesson", one.lesson},
                    {"gpu_only", one.is_for_gpu_only}});
  }
  if (advice.empty())
    report.say("\nNo advice: none of the causes that this command knows is at work.");
  report.add({{"advice", list}});
}

void say_share(const Report& report, const Work& work, const Roofs& roofs) {
  const bool moves = roofs.is_bound_by_memory(work);
  const double share = roofs.share_reached(work);
  report.say("\n{}: {:.3g} ms, {:.1f} {}: {:.1f}% of what this device's {} can do", work.name,
             work.ms, moves ? work.gb_s() : work.gflops(), moves ? "GB/s" : "GFLOP/s", 100 * share,
             moves ? "memory" : "arithmetic");
  report.say(
      "  It must move {} and do {} operations on floats. The roofs are {:.1f} GB/s and {:.1f} "
      "GFLOP/s.",
      format_bytes(work.bytes), with_commas(static_cast<std::uint64_t>(work.operations)),
      roofs.gb_s, roofs.gflops);
  if (moves && share > 1.1) report.say("  It passes the roof, so its data was in the cache.");
  if (work.ms < 0.02) report.say("  So short a time is mostly that of the launch itself.");
}

}  // namespace

bool show_check(Experiment& experiment) {
  Report& report = experiment.report;
  for (const char* key : {"ms", "bytes", "operations", "roof", "share_of_roof"})
    report.add({{key, nullptr}});
  for (const char* key : {"findings", "warnings", "accesses", "branches", "advice"})
    report.add({{key, Json::array()}});

  const Outcome outcome = experiment.children.check(experiment.first.launch);
  if (!outcome.check.is_null()) {
    for (const Json& finding : outcome.check["findings"]) say_diagnosis(report, finding, "");
    for (const Json& warning : outcome.check["warnings"]) {
      if (warning["kind"] != "failed") say_diagnosis(report, warning, " (warning)");
    }
    report.add({{"findings", outcome.check["findings"]},
                {"warnings", outcome.check["warnings"]},
                {"not_checked", gaps_in(outcome.check)}});
    if (const std::size_t findings = outcome.check["findings"].size(); findings > 0) {
      report.show_verdict({false, fmt::format("the first launch has {}, so it was not timed",
                                              counted(findings, "finding"))});
      return false;
    }
  }
  if (!has_ended_well(report, outcome)) return false;
  if (!outcome.check["warnings"].empty()) report.say("");
  const char* exception =
      outcome.check["suppressed"] > 0 ? " but those that you have suppressed" : "";
  experiment.is_checked = outcome.check["launches"]["checked"] > 0;
  if (experiment.is_checked) report.say("The checker has no finding{}.", exception);
  if (const std::vector<std::string> gaps = gaps_in(outcome.check); !gaps.empty())
    report.say_wrapped(join(gaps, "; "), "Not checked: ");
  return true;
}

bool time_first(Experiment& experiment) {
  const Progress progress("timing");
  experiment.outcome = experiment.children.time(experiment.first.launch);
  if (!has_ended_well(experiment.report, experiment.outcome)) return false;
  experiment.report.add({{"ms", experiment.outcome.ms}});
  return true;
}

void show_outputs(const Experiment& experiment) {
  Report& report = experiment.report;
  Json outputs = Json::object();
  for (const std::size_t argument : experiment.first.outputs()) {
    const std::string& name = experiment.first.kernel.parameters[argument].name;
    const Array array = experiment.first.result(argument, experiment.outcome);
    std::vector<std::string> start;
    for (std::size_t i = 0; i < std::min(array.count(), numbers_shown); ++i) {
      start.push_back(array.text_at(i));
      outputs[name].push_back(Json::accept(start.back()) ? Json::parse(start.back()) : Json());
    }
    if (array.count() > numbers_shown)
      start.push_back(fmt::format("... ({} numbers)", with_commas(array.count())));
    report.say("{} = {}", name, join(start, ", "));
  }
  const std::string& printed = experiment.outcome.printed;
  const std::vector<std::string_view> lines =
      split(std::string_view(printed).substr(0, printed.find_last_not_of('\n') + 1), '\n');
  if (!printed.empty()) {
    report.say("It printed, which is a part of its time:");
    for (const std::string_view line :
         std::span(lines).first(std::min(lines.size(), printed_lines_shown)))
      report.say("  {}", shortened(line, 1000));
    if (lines.size() > printed_lines_shown)
      report.say("  and {} more lines, which --json has", lines.size() - printed_lines_shown);
  }
  report.add({{"outputs", outputs}, {"printf", printed}});
}

void show_speed(const Experiment& experiment, const std::filesystem::path& kernels,
                const std::string& svg_file) {
  Report& report = experiment.report;
  const std::string& name = experiment.first.kernel.name;
  if (const std::string remark = timer_note(experiment.device()); !remark.empty()) note(remark);
  Counts counts;
  try {
    counts = count_work(experiment.first, experiment.children);
  } catch (const Error& error) {
    report.say("\n{}: {:.3g} ms", name, experiment.outcome.ms);
    report.say_wrapped(error.what(), "Not counted: ");
    report.add({{"not_counted", error.what()}});
    if (!svg_file.empty())
      throw Error(Failure::unsupported, "--svg draws the counts, and there are none");
    return;
  }
  const Roofs roofs = cached_roofs(experiment.queue, kernels);
  const Work work{name, counts.bytes, counts.operations, std::max(experiment.outcome.ms, 1e-6)};
  say_share(report, work, roofs);
  if (counts.double_at)
    report.say(
        "  The second roof is that of floats. For doubles it is lower, on most GPUs by far.");
  report.add({{"bytes", static_cast<std::uint64_t>(work.bytes)},
              {"operations", static_cast<std::uint64_t>(work.operations)},
              {"roof", roofs.name_for(work)},
              {"share_of_roof", roofs.share_reached(work)},
              {"bandwidth_gb_s", roofs.gb_s},
              {"peak_gflops", roofs.gflops}});
  show_lines(report, counts);
  show_advice(report, advise(experiment.first, counts, experiment.device()), experiment.device());

  Svg svg;
  draw_accesses(svg, name, counts.accesses);
  draw_roofline(svg, experiment.device(), roofs, {work});
  svg.save(svg_file);
}

}  // namespace cltour::run
