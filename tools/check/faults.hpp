// What the twins found inside kernels: from their logs to reports.
#pragma once

#include "check.hpp"
#include "intercept/journal_format.hpp"

namespace cltour::check {

struct SourceLine {
  std::string file;  ///< "<source>" if none was found.
  unsigned number = 0;
  std::string text;

  std::string place() const { return fmt::format("{}:{}", file, number); }
};

/// Where a site of the rewriter's reply is. For the source that the program handed over as text, it
/// looks for a file with that text: in the command, around the launch's line, and in this folder.
SourceLine find_source_line(const Json& reply, const Json& site,
                            const std::vector<std::string>& near);

/// A fault, with what its numbers stand for.
struct Fault {
  cltour_Fault seen;
  std::string kernel;
  Json site, other_site, object;
  SourceLine line, other_line;
  CommandInfo launch;
};

Diagnosis report_fault(const Fault& fault);

/// Takes the journal's records of logs, and the launching line for each ID that a fault may name.
/// Returns the kernels that have a launch which had not ended.
std::set<std::string> read_logs(const std::vector<Json>& logs,
                                const std::map<std::size_t, Json>& callers, Journals& journals);

/// One mistake often fails several checks. Keeps the earliest report of each.
void fold_faults(Journals& journals);

}  // namespace cltour::check
