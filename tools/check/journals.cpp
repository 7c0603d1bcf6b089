// Reading the journals of all the program's processes.
#include <algorithm>
#include <cstring>
#include <map>
#include <set>

#include "check.hpp"
#include "intercept/journal_format.hpp"

namespace cltour::check {
namespace {

// A record leaves out what does not apply.
template <typename T = Json>
T field(const Json& record, const char* key) {
  return record.contains(key) && !record[key].is_null() ? record[key].get<T>() : T();
}

std::int64_t number_in(const Json& record, const char* key) {
  return field<std::int64_t>(record, key);
}

// Memory objects are numbered in the order in which the program made them.
std::string memory_name(const Json& memory) {
  const std::int64_t number = number_in(memory, "number");
  const std::int64_t parent = number_in(memory, "parent");
  if (number == 0) return "host memory";
  const char* kind = field<bool>(memory, "is_image") ? "image" : parent ? "sub-buffer" : "buffer";
  return fmt::format("{} {}{}", kind, number, parent ? fmt::format(" of buffer {}", parent) : "");
}

CommandInfo read_command(const Json& record) {
  CommandInfo command{number_in(record, "number"),          number_in(record, "queue"),
                      number_in(record, "context"),         field<std::string>(record, "call"),
                      field<std::string>(record, "kernel"), field<std::string>(record, "argument"),
                      field<std::string>(record, "access")};
  if (!command.access.empty()) command.memory = memory_name(field(record, "memory"));
  command.site = call_site(field(record, "frames"));
  command.blocking = field<bool>(record, "blocking");
  command.in_callback = field<bool>(record, "in_callback");
  command.waits = field<std::vector<std::int64_t>>(record, "waits");
  return command;
}

Report read_finding(const Json& record, std::uint64_t count) {
  Report finding{field<std::string>(record, "kind"), count, read_command(field(record, "first")),
                 read_command(field(record, "second"))};
  for (const Json& command : field(record, "around"))
    finding.around.push_back(read_command(command));
  if (finding.kind == "race" && finding.first.number > finding.second.number)
    std::swap(finding.first, finding.second);
  if (finding.second.access.empty()) return finding;

  // The bytes are counted in an object where there is one, and in the parent of a sub-buffer.
  const Json first = field(field(record, "first"), "memory");
  const Json second = field(field(record, "second"), "memory");
  const bool use_first = number_in(second, "number") == 0 ||
                         (number_in(first, "number") != 0 &&
                          number_in(first, "number") == number_in(second, "parent"));
  const Json& memory = use_first ? first : second;
  const bool on_host = number_in(memory, "number") == 0;
  const std::int64_t base = on_host ? number_in(record, "begin") : number_in(memory, "base");
  finding.memory = on_host ? fmt::format("host memory at {:#x}", base) : memory_name(memory);
  finding.memory_context = number_in(memory, "context");
  finding.begin = number_in(record, "begin") - base;
  finding.end = number_in(record, "end") - base;
  return finding;
}

// The same two lines of source make the same finding, by whatever path and in whichever process.
std::string folding_key(const Report& finding) {
  std::vector<std::string> sides;
  for (const CommandInfo* one : {&finding.first, &finding.second}) {
    sides.push_back(join({one->site, one->call, one->kernel, one->argument, one->access}, "\n"));
  }
  std::ranges::sort(sides);
  return join({finding.kind, sides[0], sides[1]}, "\n");
}

}  // namespace

Journals read_journals(const std::filesystem::path& folder) {
  Journals journals;
  std::map<std::string, std::size_t> places;
  std::set<std::string> gaps;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    const std::string bytes = read_bytes(file, 1024);
    JournalHeader header{};
    if (bytes.size() < sizeof header) continue;
    std::memcpy(&header, bytes.data(), sizeof header);
    ++journals.processes;
    journals.commands += header.commands;
    if (header.unjudged > 0) gaps.insert("commands behind a user event that was never set");
    if (header.counts.back() > 0) gaps.insert("findings past the first 4095 of a process");

    std::vector<std::string_view> lines =
        split(std::string_view(bytes).substr(sizeof header), '\n');
    if (!lines.empty()) lines.pop_back();  // It is empty, or was cut short by a crash.
    for (const std::string_view line : lines) {
      const Json record = Json::parse(line);
      if (const auto gap = field<std::string>(record, "not_modelled"); !gap.empty()) {
        gaps.insert(gap);
      } else if (const std::uint64_t count = header.counts.at(number_in(record, "ticket"))) {
        const Report finding = read_finding(record, count);
        const auto [place, is_new] = places.try_emplace(folding_key(finding), places.size());
        is_new ? journals.findings.push_back(finding)
               : void(journals.findings[place->second].count += count);
      }
    }
  }
  journals.not_modelled.assign(gaps.begin(), gaps.end());
  return journals;
}

}  // namespace cltour::check
