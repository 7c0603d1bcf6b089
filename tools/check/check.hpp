// The launcher: it runs the program, reads the journals that its processes leave, and reports.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "support/support.hpp"

namespace cltour::check {

struct CommandInfo {
  std::int64_t number = 0;  ///< 0 for what is no command, such as a user event.
  std::int64_t queue = 0;
  std::int64_t context = 0;
  std::string call;
  std::string kernel;
  std::string argument;
  std::string access;  ///< "reads", "writes", "may write" or nothing.
  std::string memory;
  std::string site;  ///< file:line, or else the function and its library.
  bool blocking = false;
  bool in_callback = false;
  std::vector<std::int64_t> waits;
  std::vector<std::string> wrappers;  ///< The places in libraries between `site` and the call.

  const std::string& name() const { return kernel.empty() ? call : kernel; }
};

struct Explanation {
  std::string what, why, fix;
};

/// The part of a report that is about the inside of a kernel.
struct Inside {
  std::string file;
  unsigned line = 0;
  std::string text;  ///< Of that line.
  Size item;
  std::string object;
  unsigned other_line = 0;          ///< The other side of a race, or the line that stored a NaN.
  std::vector<std::string> places;  ///< Every file:line that it names.
  std::string subject;  ///< Reports of one kind, kernel and subject are taken for one mistake.
};

struct Diagnosis {
  std::string kind;
  std::uint64_t count = 0;
  CommandInfo first;  ///< It has no call if the report is about one call.
  CommandInfo second;
  std::string memory;
  std::int64_t memory_context = 0;
  std::int64_t begin = 0, end = 0;  ///< Bytes of `memory`.
  std::vector<CommandInfo> around;
  Explanation text;
  std::string details;  ///< Lines to show as they are: a build log, or a kernel's source.
  std::string variant;  ///< Tells apart different mistakes of one kind in the same places.
  bool is_warning = false;
  cl_int code = 0;          ///< What a failed call returned.
  std::uint64_t bytes = 0;  ///< What a leak holds.
  std::uint64_t at = 0;     ///< The commands that its process had enqueued by then.
  std::optional<Inside> inside;
};

struct Launches {
  bool is_counted = false;  ///< Only if the checker was to look inside them.
  std::uint64_t checked = 0, for_races = 0;
  /// How many were not checked, by reason and kernel.
  std::map<std::string, std::map<std::string, std::uint64_t>> unchecked;
};

struct Journals {
  std::vector<std::string> command;  ///< The program and its arguments.
  std::size_t processes = 0;
  std::uint64_t commands = 0;
  std::vector<Diagnosis> findings;
  std::vector<Diagnosis> warnings;
  std::map<std::string, std::uint64_t> held;  ///< Objects at exit that are no leak, by type.
  std::set<std::string> not_modelled;
  std::size_t suppressed = 0;
  Launches launches;
  std::set<std::string>
      running;  ///< The kernels that may have been, in a process that was cut short.

  /// Adds it to `findings` or `warnings`, or to the count of a report that it repeats.
  void add(const Diagnosis& report);

 private:
  std::map<std::string, std::size_t> places_;
};

Journals read_journals(const std::filesystem::path& folder,
                       const std::vector<std::string>& command);
CommandInfo read_command(const Json& record);

/// For a report that the model made, which has no words yet.
Explanation explain(const Diagnosis& finding);

/// Takes a number or a name, and throws an Error for anything else.
cl_int parse_error_code(std::string_view text);
/// Completes a report of kind `failed`, whose text has the cause alone, if that is known.
void explain_failure(Diagnosis& report, std::string_view build_log, std::string_view source);

std::string format_report(const Journals& journals);
Json to_json(const Journals& journals);
void draw_findings(const std::vector<Diagnosis>& findings, const std::string& file);

/// Each line of a suppression file is a kind and one or two patterns.
using Suppression = std::vector<std::string>;
std::vector<Suppression> parse_suppressions(std::string_view text);
bool suppresses(const Suppression& suppression, const Diagnosis& finding);
std::string suppression_for(const Diagnosis& finding);

}  // namespace cltour::check
