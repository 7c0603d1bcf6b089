// The file that each checked process leaves for the launcher, named for its process ID: this
// header, then one line of JSON for each report and each thing not checked. The header is mapped,
// so no crash can lose a count.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/check/log.h"
#include "tools/intercept/inside/object_type.hpp"

namespace cltour::check {

constexpr const char* journal_folder_variable = "CLTOUR_CHECK_JOURNALS";
/// For the rewriter's replies, and each process's file of LogPages.
constexpr const char* twin_folder_variable = "CLTOUR_CHECK_TWINS";
constexpr const char* source_cache_variable = "CLTOUR_CHECK_SOURCES";
/// The rewriter's path, if it was built, and the launcher's own LD_LIBRARY_PATH for it.
constexpr const char* rewriter_variable = "CLTOUR_CHECK_REWRITER";
constexpr const char* library_path_variable = "CLTOUR_CHECK_LIBRARIES";
/// Empty to launch no twins. Else the launches to check for races: "first-launches" or
/// "every-launch".
constexpr const char* mode_variable = "CLTOUR_CHECK_MODE";

/// A process that a signal ends stays at the stage that it had reached.
enum class Stage : std::uint8_t { running, exiting, exited };

struct JournalHeader {
  /// What a report adds up to. Only a leak has bytes.
  struct Tally {
    std::uint64_t count;
    std::uint64_t bytes;
  };

  std::uint64_t commands;
  std::uint64_t unjudged;
  Stage stage;
  std::array<std::uint64_t, intercept::object_type_names.size()> held;
  /// By a report's ID. The last counts all those for which there was no room.
  std::array<Tally, 32768> tallies;
};

/// The latest copy of a twin's log, and the launches that should be in it by the end.
struct LogPage {
  cltour_Log log;
  std::uint32_t enqueued, for_races;
};
static_assert(sizeof(cltour_Log) <= CLTOUR_SPARE_OFFSET);

}  // namespace cltour::check
