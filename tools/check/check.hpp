// The launcher: it runs the program, reads the journals that its processes leave, and reports.
#pragma once

#include <filesystem>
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

  const std::string& name() const { return kernel.empty() ? call : kernel; }
};

struct Report {
  std::string kind;
  std::uint64_t count = 0;
  CommandInfo first;  ///< It has no call if the finding is about a buffer of another context.
  CommandInfo second;
  std::string memory;
  std::int64_t memory_context = 0;
  std::int64_t begin = 0, end = 0;  ///< Bytes of `memory`.
  std::vector<CommandInfo> around;
};

struct Journals {
  std::size_t processes = 0;
  std::uint64_t commands = 0;
  std::vector<Report> findings;
  std::vector<std::string> not_modelled;
  std::size_t suppressed = 0;
};

/// Returns the program's exit status, or 128 plus the signal that ended it.
int run_checked(const std::vector<std::string>& command,
                const std::filesystem::path& journal_folder);

Journals read_journals(const std::filesystem::path& folder);

/// The first of the journal's frames that is in the program, and not in a wrapper of OpenCL.
std::string call_site(const Json& frames);

struct Explanation {
  std::string what, why, fix;
};
Explanation explain(const Report& finding);

std::string format_report(const Journals& journals);
Json to_json(const Journals& journals);
void draw_findings(const std::vector<Report>& findings, const std::string& file);

/// Each line of a suppression file is a kind and one or two patterns.
using Suppression = std::vector<std::string>;
std::vector<Suppression> parse_suppressions(std::string_view text);
bool suppresses(const Suppression& suppression, const Report& finding);
std::string suppression_for(const Report& finding);

}  // namespace cltour::check
