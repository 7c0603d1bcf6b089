// The findings as text and as JSON.
#include "check.hpp"

namespace cltour::check {
namespace {

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string format_command(const CommandInfo& command) {
  if (command.call.empty()) return {};
  std::string text = command.kernel.empty() ? command.call : "kernel " + command.kernel;
  if (command.number != 0)
    text = fmt::format("#{} {}, in queue {}", command.number, text, command.queue);
  if (!command.access.empty()) text += fmt::format(", {} {}", command.access, command.memory);
  if (!command.argument.empty()) text += fmt::format(" as its argument {}", command.argument);
  return fmt::format("  {}\n      at {}\n", text, command.site);
}

Json command_json(const CommandInfo& command) {
  if (command.call.empty()) return {};
  return {{"number", command.number},     {"call", command.call},       {"kernel", command.kernel},
          {"argument", command.argument}, {"access", command.access},   {"memory", command.memory},
          {"queue", command.queue},       {"context", command.context}, {"site", command.site}};
}

}  // namespace

std::string format_report(const Journals& journals) {
  std::string text;
  for (const Report& finding : journals.findings) {
    const Explanation explanation = explain(finding);
    text += fmt::format("\n{}: {}{}\n", finding.kind, explanation.what,
                        finding.count > 1 ? fmt::format(" ({} times)", finding.count) : "");
    text += format_command(finding.first) + format_command(finding.second);
    text += wrap(explanation.why, "  Why: ") + wrap(explanation.fix, "  Fix: ");
    text += fmt::format("  To suppress it: {}\n", suppression_for(finding));
  }
  text += fmt::format("\ncltour-check: {} in {}", counted(journals.findings.size(), "finding"),
                      counted(journals.commands, "command"));
  if (journals.suppressed > 0) text += fmt::format("; {} suppressed", journals.suppressed);
  text += '\n';
  for (const std::string& gap : journals.not_modelled)
    text += fmt::format("  Not modelled: {}\n", gap);
  return text;
}

Json to_json(const Journals& journals) {
  Json findings = Json::array();
  for (const Report& finding : journals.findings) {
    const Explanation explanation = explain(finding);
    findings.push_back({{"kind", finding.kind},
                        {"count", finding.count},
                        {"what", explanation.what},
                        {"first", command_json(finding.first)},
                        {"second", command_json(finding.second)},
                        {"memory", finding.memory},
                        {"begin", finding.begin},
                        {"end", finding.end},
                        {"why", explanation.why},
                        {"fix", explanation.fix}});
  }
  return {{"findings", findings},
          {"commands", journals.commands},
          {"processes", journals.processes},
          {"suppressed", journals.suppressed},
          {"not_modelled", journals.not_modelled}};
}

}  // namespace cltour::check
