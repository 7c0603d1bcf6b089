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
  const bool repeats = report.count > 1 && report.kind != "leak";
  std::string text =
      fmt::format("\n{}{}: {}{}\n", report.kind, report.is_warning ? " (warning)" : "",
                  report.text.what, repeats ? fmt::format(" ({} times)", report.count) : "");
  text += format_command(report.first) + format_command(report.second);
  for (const std::string_view line : split(report.details, '\n')) {
    if (!line.empty()) text += fmt::format("    {}\n", line);
  }
  text += wrap(report.text.why, "  Why: ") + wrap(report.text.fix, "  Fix: ");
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
  }
  return list;
}

}  // namespace

std::string format_report(const Journals& journals) {
  std::string text;
  // Errors come last, where they stay on the screen.
  for (const Diagnosis& warning : journals.warnings) text += format_one(warning);
  for (const Diagnosis& finding : journals.findings) text += format_one(finding);
  text += '\n';
  std::vector<std::string> held;
  held.reserve(journals.held.size());
  for (const auto& [type, count] : journals.held) held.push_back(counted(count, type));
  if (!held.empty()) text += fmt::format("Still held at exit: {}\n", join(held, ", "));

  text += fmt::format("cltour-check: {} in {}", counted(journals.findings.size(), "finding"),
                      counted(journals.commands, "command"));
  if (journals.suppressed > 0) text += fmt::format("; {} suppressed", journals.suppressed);
  if (!journals.warnings.empty()) text += "; " + counted(journals.warnings.size(), "warning");
  return text + format_gaps(journals.not_modelled) + '\n';
}

Json to_json(const Journals& journals) {
  return {{"findings", reports_json(journals.findings)},
          {"warnings", reports_json(journals.warnings)},
          {"commands", journals.commands},
          {"processes", journals.processes},
          {"suppressed", journals.suppressed},
          {"held", journals.held},
          {"not_modelled", journals.not_modelled}};
}

}  // namespace cltour::check
