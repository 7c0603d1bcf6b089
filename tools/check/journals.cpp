// Reading the journals of all the program's processes.
#include <algorithm>
#include <cstring>

#include "faults.hpp"
#include "tools/intercept/launcher/launcher.hpp"

namespace cltour::check {
namespace {

// So many objects from one line are a leak. A process that was cut short had no chance to release
// what it was using, so it takes more.
constexpr std::uint64_t smallest_leak = 32;
constexpr std::uint64_t smallest_leak_if_cut_short = 1000;

// A record leaves out what does not apply.
template <typename T = Json>
T field(const Json& record, const char* key) {
  return record.contains(key) && !record[key].is_null() ? record[key].get<T>() : T();
}

std::int64_t number_in(const Json& record, const char* key) {
  return field<std::int64_t>(record, key);
}

void read_finding(const Json& record, Diagnosis& finding) {
  for (const Json& command : field(record, "around"))
    finding.around.push_back(read_command(command));
  if (finding.kind == "race" && finding.first.number > finding.second.number)
    std::swap(finding.first, finding.second);
  if (finding.second.access.empty()) return;

  // The bytes are counted in an object where there is one, and in the parent of a sub-buffer.
  const Json first = field(field(record, "first"), "memory");
  const Json second = field(field(record, "second"), "memory");
  const bool use_first = number_in(second, "number") == 0 ||
                         (number_in(first, "number") != 0 &&
                          number_in(first, "number") == number_in(second, "parent"));
  const Json& memory = use_first ? first : second;
  const bool on_host = number_in(memory, "number") == 0;
  const std::int64_t base = on_host ? number_in(record, "begin") : number_in(memory, "base");
  finding.memory =
      on_host ? fmt::format("host memory at {:#x}", base) : field<std::string>(memory, "name");
  finding.memory_context = number_in(memory, "context");
  finding.begin = number_in(record, "begin") - base;
  finding.end = number_in(record, "end") - base;
}

Diagnosis read_report(const Json& record, JournalHeader::Tally tally) {
  Diagnosis report{field<std::string>(record, "kind"), tally.count,
                   read_command(field(record, "first")), read_command(field(record, "second"))};
  report.is_warning = field<bool>(record, "is_warning");
  const bool is_at_exit = report.kind == "leak" || field<bool>(record, "only_at_exit");
  report.at = is_at_exit ? UINT64_MAX : number_in(record, "at");
  if (!record.contains("what")) {
    read_finding(record, report);
    report.text = explain(report);
    return report;
  }
  report.text = {record["what"], record["why"], record["fix"]};
  report.memory = report.second.memory;
  report.code = field<cl_int>(record, "code");
  report.bytes = tally.bytes;
  report.variant = record["variant"];
  report.details = record["details"];
  if (report.kind == "failed")
    explain_failure(report, field<std::string>(record, "build_log"),
                    field<std::string>(record, "source"));
  return report;
}

// The same two lines of source make the same finding, by whatever path and in whichever process.
std::string folding_key(const Diagnosis& finding) {
  std::vector<std::string> sides;
  for (const CommandInfo* one : {&finding.first, &finding.second}) {
    sides.push_back(join({one->site, one->call, one->kernel, one->argument, one->access}, "\n"));
  }
  // An argument that was set wrongly is one mistake, however many lines launch the kernel.
  if (finding.first.call == "clSetKernelArg") sides[1].clear();
  std::ranges::sort(sides);
  return join({finding.kind, finding.variant, sides[0], sides[1]}, "\n");
}

// Takes what one process still holds, by line. The text of each report is its type of object.
void add_leaks(const std::vector<Diagnosis>& suspects, const JournalHeader& header,
               Journals& journals) {
  const bool has_exited = header.stage == Stage::exited;
  std::map<std::string, std::uint64_t> held;
  for (std::size_t i = 0; i < header.held.size(); ++i)
    held[intercept::object_type_names[i]] = header.held[i];
  for (Diagnosis leak : suspects) {
    if (leak.count < (has_exited ? smallest_leak : smallest_leak_if_cut_short)) continue;
    held[leak.text.what] -= leak.count;
    leak.memory = leak.text.what;
    leak.is_warning = true;
    journals.add(leak);
  }
  for (const auto& [type, count] : held) {
    if (has_exited && count > 0) journals.held[type] += count;
  }
}

// What one process has recorded about its launches.
struct LaunchRecords {
  std::vector<Json> logs;
  std::map<std::size_t, Json> callers;
  std::set<std::string> not_waited_for, without_twin;

  // A record of kind `launch` says why there was no twin, if there was none.
  void add(const Json& record, std::uint64_t count, Journals& journals) {
    const std::string kernel = record["second"]["kernel"], why = field<std::string>(record, "what");
    if (record["kind"] == "running") {
      not_waited_for.insert(kernel);
    } else if (why.empty()) {
      callers[record["id"]] = record["second"];
    } else {
      journals.launches.unchecked[why][kernel] += count;
      without_twin.insert(kernel);
    }
  }

  // Of a twin's launch, its log tells whether it has ended.
  void conclude(bool was_cut_short, Journals& journals) const {
    const std::set<std::string> unended = read_logs(logs, callers, journals);
    if (!was_cut_short) return;
    for (const std::string& kernel : not_waited_for) {
      const bool has_log =
          std::ranges::any_of(logs, [&](const Json& log) { return log["kernel"] == kernel; });
      if (!has_log || without_twin.contains(kernel) || unended.contains(kernel))
        journals.running.insert(kernel);
    }
  }
};

void read_journal(const std::filesystem::path& file, Journals& journals) {
  const std::string bytes = read_bytes(file, 1024);
  JournalHeader header{};
  if (bytes.size() < sizeof header) return;
  std::memcpy(&header, bytes.data(), sizeof header);
  ++journals.processes;
  journals.commands += header.commands;
  std::set<std::string>& gaps = journals.not_modelled;
  if (header.unjudged > 0) gaps.insert("commands behind a user event that was never set");
  if (header.tallies.back().count > 0)
    gaps.insert(fmt::format("reports past the first {} of a process", header.tallies.size() - 1));

  Journals suspects;
  LaunchRecords launches;
  for (const std::string_view line : split(std::string_view(bytes).substr(sizeof header), '\n')) {
    const Json record = Json::parse(line, nullptr, false);
    if (!record.is_object()) continue;  // It is empty, or was cut short by a crash.
    if (record.contains("not_modelled")) {
      gaps.insert(field<std::string>(record, "not_modelled"));
      continue;
    }
    if (record.contains("log")) {
      launches.logs.push_back(record);
      continue;
    }
    const JournalHeader::Tally tally = header.tallies.at(number_in(record, "id"));
    if (tally.count == 0 || (field<bool>(record, "only_at_exit") && header.stage == Stage::running))
      continue;
    if (record["kind"] == "launch" || record["kind"] == "running")
      launches.add(record, tally.count, journals);
    else
      (record["kind"] == "leak" ? suspects : journals).add(read_report(record, tally));
  }
  launches.conclude(header.stage == Stage::running, journals);
  add_leaks(suspects.findings, header, journals);
}

}  // namespace

CommandInfo read_command(const Json& record) {
  CommandInfo command{number_in(record, "number"),          number_in(record, "queue"),
                      number_in(record, "context"),         field<std::string>(record, "call"),
                      field<std::string>(record, "kernel"), field<std::string>(record, "argument"),
                      field<std::string>(record, "access")};
  if (!command.access.empty()) command.memory = field<std::string>(field(record, "memory"), "name");
  if (record.contains("frames")) {
    const intercept::CallSite site = intercept::find_call_site(record["frames"]);
    command.site = site.place;
    command.wrappers = site.wrappers;
  }
  command.blocking = field<bool>(record, "blocking");
  command.in_callback = field<bool>(record, "in_callback");
  command.waits = field<std::vector<std::int64_t>>(record, "waits");
  return command;
}

void Journals::add(const Diagnosis& report) {
  std::vector<Diagnosis>& list = report.is_warning ? warnings : findings;
  const std::string key = (report.is_warning ? "warning " : "") + folding_key(report);
  const auto [place, is_new] = places_.try_emplace(key, list.size());
  if (is_new) return list.push_back(report);
  list[place->second].count += report.count;
  list[place->second].bytes += report.bytes;
}

Journals read_journals(const std::filesystem::path& folder,
                       const std::vector<std::string>& command) {
  Journals journals;
  journals.command = command;
  for (const auto& file : std::filesystem::directory_iterator(folder)) read_journal(file, journals);
  // A read that was never waited for has a finding of its own, and so has a struct of the wrong
  // size.
  const auto has_finding = [&](const Diagnosis& warning) {
    const char* cause = warning.kind == "unfinished"          ? "host-memory"
                        : warning.code == CL_INVALID_ARG_SIZE ? "argument"
                                                              : "";
    return std::ranges::any_of(journals.findings, [&](const Diagnosis& one) {
      return one.kind == cause &&
             (one.first.site == warning.second.site || one.second.site == warning.second.site);
    });
  };
  std::erase_if(journals.warnings, has_finding);
  // Only now is the count of a leak complete.
  for (Diagnosis& warning : journals.warnings) {
    if (warning.kind == "leak") warning.text = explain(warning);
  }
  return journals;
}

}  // namespace cltour::check
