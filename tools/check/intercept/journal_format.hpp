// The file that each checked process leaves for the launcher: this header, then one line of JSON
// for each finding and each thing not modelled. The header is mapped, so no crash can lose a count.
#pragma once

#include <array>
#include <cstdint>

namespace cltour::check {

constexpr const char* journal_folder_variable = "CLTOUR_CHECK_JOURNALS";

struct JournalHeader {
  std::uint64_t commands;
  std::uint64_t unjudged;
  /// By a finding's ticket. The last counts all those for which there was no room.
  std::array<std::uint64_t, 4096> counts;
};

}  // namespace cltour::check
