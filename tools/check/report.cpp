// The findings as text and as JSON.
#include "check.hpp"

namespace cltour::check {
namespace {

std::string format_command(const CommandInfo& command) {
  if (command.call.empty()) return {};
  std::string text = command.kernel.empty() ? command.call : "kernel " + command.kernel;
  // Of the calls that have a kernel, only a launch goes by its name alone.
  if (!command.kernel.empty() && !command.call.starts_with("clEnqueue"))
    text = fmt::format("{}, for {}", command.call, text);
  if (command.number != 0)
    text = fmt::format("#{} {}, in queue {}", command.number, text, command.queue);
  if (!command.access.empty()) text += fmt::format(", {} {}", command.access, command.memory);
  if (!command.argument.empty())
    text +=
        fmt::format("{} argument {}", command.access.empty() ? "," : " as its", command.argument);
  return fmt::format("  {}\n      at {}\n", text, command.site);
}

Json command_json(const CommandInfo& command) {
  if (command.call.empty()) return {};
  return {{"number", command.number},     {"call", command.call},       {"kernel", command.kernel},
          {"argument", command.argument}, {"access", command.access},   {"memory", command.memory},
          {"queue", command.queue},       {"context", command.context}, {"site", command.site}};
}

std::string format_one(const Diagnosis& report) {
  std::string repeats;
  if (report.count > 1 && report.kind != "leak")
    repeats = report.inside ? fmt::format(" (in {} launches)", report.count)
                            : fmt::format(" ({} times)", report.count);
  std::string text = fmt::format("\n{}{}: {}{}\n", report.kind,
                                 report.is_warning ? " (warning)" : "", report.text.what, repeats);
  if (!report.inside) text += format_command(report.first) + format_command(report.second);
  for (const std::string_view line : split(report.details, '\n')) {
    if (!line.empty()) text += fmt::format("{}{}\n", report.inside ? "  " : "    ", line);
  }
  if (report.kind != "bounds")
    text += wrap(report.text.why, "  Why: ");  // That one speaks for itself.
  text += wrap(report.text.fix, "  Fix: ");
  return text + fmt::format("  To suppress it: {}\n", suppression_for(report));
}

std::string format_gaps(const std::set<std::string>& all) {
  constexpr std::size_t most_named = 8;
  std::vector<std::string> gaps(all.begin(), all.end());
  if (gaps.size() > most_named + 1) {
    gaps.resize(most_named);
    gaps.push_back(fmt::format("and {} more, which --report lists", all.size() - most_named));
  }
  return gaps.empty() ? "" : "; not checked: " + join(gaps, "; ");
}

std::uint64_t count_unchecked(const Launches& launches) {
  std::uint64_t sum = 0;
  for (const auto& [why, kernels] : launches.unchecked) {
    for (const auto& [kernel, count] : kernels) sum += count;
  }
  return sum;
}

std::string format_launches(const Launches& launches) {
  const std::uint64_t unchecked = count_unchecked(launches);
  if (!launches.is_counted || launches.checked + unchecked == 0) return {};
  std::string text =
      fmt::format("; {} launch{} checked", launches.checked, launches.checked == 1 ? "" : "es");
  if (launches.for_races < launches.checked)
    text += fmt::format(" ({} of them for races too; see --every-launch)", launches.for_races);
  std::vector<std::string> reasons;
  for (const auto& [why, kernels] : launches.unchecked) {
    const std::string others =
        kernels.size() > 1 ? fmt::format(" and {} more", kernels.size() - 1) : "";
    reasons.push_back(fmt::format("kernel {}{}: {}", kernels.begin()->first, others, why));
  }
  return text + fmt::format(", {} unchecked", unchecked) +
         (reasons.empty() ? "" : " (" + join(reasons, "; ") + ")");
}

Json launches_json(const Launches& launches) {
  if (!launches.is_counted) return {};
  return {{"checked", launches.checked},
          {"checked_for_races", launches.for_races},
          {"unchecked", count_unchecked(launches)},
          {"reasons", launches.unchecked}};
}

Json reports_json(const std::vector<Diagnosis>& reports) {
  Json list = Json::array();
  for (const Diagnosis& report : reports) {
    list.push_back({{"kind", report.kind},
                    {"count", report.count},
                    {"what", report.text.what},
                    {"first", command_json(report.first)},
                    {"second", command_json(report.second)},
                    {"memory", report.kind == "leak" ? "" : report.memory},
                    {"begin", report.begin},
                    {"end", report.end},
                    {"why", report.text.why},
                    {"fix", report.text.fix},
                    {"code", report.code},
                    {"bytes", report.bytes},
                    {"details", report.details}});
    const Inside inside = report.inside.value_or(Inside());
    list.back().update({{"file", inside.file},
                        {"line", inside.line},
                        {"other_line", inside.other_line},
                        {"item", inside.item},
                        {"object", inside.object}});
  }
  return list;
}

}  // namespace

std::string format_report(const Journals& journals) {
  std::string text;
  // The earliest comes first, since it may be the cause of the others.
  std::vector<Diagnosis> reports = journals.findings;
  reports.insert(reports.end(), journals.warnings.begin(), journals.warnings.end());
  std::ranges::stable_sort(reports, {}, &Diagnosis::at);
  for (const Diagnosis& report : reports) text += format_one(report);
  text += '\n';
  std::vector<std::string> held;
  held.reserve(journals.held.size());
  for (const auto& [type, count] : journals.held) held.push_back(counted(count, type));
  if (!held.empty()) text += fmt::format("Still held at exit: {}\n", join(held, ", "));

  const std::string running = join({journals.running.begin(), journals.running.end()}, ", ");
  if (!running.empty())
    text += fmt::format("Running or waiting when the program was cut short: kernel {}\n", running);

  text += fmt::format("cltour-check: {} in {}", counted(journals.findings.size(), "finding"),
                      counted(journals.commands, "command"));
  if (journals.suppressed > 0) text += fmt::format("; {} suppressed", journals.suppressed);
  if (!journals.warnings.empty()) text += "; " + counted(journals.warnings.size(), "warning");
  std::set<std::string> gaps = journals.not_modelled;
  if (!running.empty() && !journals.launches.is_counted)
    gaps.insert("the rest of kernel " + running);
  return text + format_launches(journals.launches) + format_gaps(gaps) + '\n';
}

Json to_json(const Journals& journals) {
  return {{"findings", reports_json(journals.findings)},
          {"warnings", reports_json(journals.warnings)},
          {"commands", journals.commands},
          {"processes", journals.processes},
          {"suppressed", journals.suppressed},
          {"held", journals.held},
          {"launches", launches_json(journals.launches)},
          {"running", journals.running},
          {"not_modelled", journals.not_modelled}};
}

}  // namespace cltour::check
