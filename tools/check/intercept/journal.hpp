// Writes findings down as they are made, folding repeats.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>

#include "../model/finding.hpp"
#include "journal_format.hpp"
#include "tools/intercept/inside/journal_file.hpp"

namespace cltour::check {

/// Where the journal counts a report and its repeats.
using ReportId = std::size_t;

/// A report that is not about order. It is put into words where it is found.
struct Mistake {
  std::string_view kind;
  bool is_warning = false;
  std::string what, why, fix;
  MemoryUse first;  ///< An earlier call that has a part in it, if there is one.
  MemoryUse second;
  bool only_at_exit = false;  ///< It is no mistake in a process that was cut short.
  int code = 0;               ///< What a failed call returned.
  std::string build_log, source;
  std::string details;  ///< Lines to show as they are.
};

class Journal : public Findings {
 public:
  ReportId add(const Finding& finding) override;
  ReportId add(const Mistake& mistake);
  ReportId repeat(ReportId id) {
    ++header_->tallies[id].count;
    return id;
  }
  void withdraw(ReportId id) override { --header_->tallies[id].count; }
  void set(ReportId id, JournalHeader::Tally tally);
  void not_checked(const std::string& what) override;

  /// A new log for a kernel of the twin that the rewriter's reply describes.
  LogPage* add_log(const std::string& reply_file, const std::string& kernel);

  using Waits = std::array<Number, 8>;  ///< The start of a wait list, then zeros.
  /// Keeps the latest few, which a picture of a finding shows around it.
  void saw_command(const Identity& command, const Waits& waits);
  JournalHeader& header() { return *header_; }

 private:
  struct Recent {
    Identity command;
    Waits waits;
  };
  /// Each side's site and argument, whatever else tells two reports apart, and the kind.
  using Key =
      std::tuple<const Site*, const char*, const Site*, const char*, std::size_t, std::string_view>;

  /// Counts the report. Returns its ID, and whether it has yet to be written down.
  std::pair<ReportId, bool> count(std::string_view kind, const MemoryUse& first,
                                  const MemoryUse& second, std::size_t variant);
  void write(const nlohmann::json& record) const;

  JournalFile file_{journal_folder_variable};
  JournalHeader* header_ = static_cast<JournalHeader*>(file_.extend(sizeof(JournalHeader)));
  JournalFile logs_{twin_folder_variable};
  std::size_t log_bytes_ = 0;
  std::map<Key, ReportId> ids_;
  std::set<std::string> gaps_;
  std::deque<Recent> recent_;
};

}  // namespace cltour::check
