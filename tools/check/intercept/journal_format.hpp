// The file that each checked process leaves for the launcher, named for its process ID: this
// header, then one line of JSON for each report and each thing not checked. The header is mapped,
// so no crash can lose a count.
#pragma once

#include <array>
#include <cstdint>

#include "tools/intercept/inside/object_type.hpp"

namespace cltour::check {

constexpr const char* journal_folder_variable = "CLTOUR_CHECK_JOURNALS";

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

}  // namespace cltour::check
