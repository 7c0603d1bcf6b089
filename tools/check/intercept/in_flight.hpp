// Launches of twins whose logs have yet to be copied. A program that waits for a kernel's event
// does not wait for that copy, so the checker does.
#pragma once

#include "journal_format.hpp"
#include "tools/intercept/inside/opencl.hpp"

namespace cltour::check {

struct InFlight {
  const LogPage* page;
  cl_event launched, copied;
  std::uint64_t cell_bytes;
};

/// It retains the two events.
void add_in_flight(const InFlight& launch);

/// Waits for the log of each launch that has ended.
void collect_logs();

/// Whether so many more bytes of cells fit in the room. It waits for earlier launches to end, if
/// that is sure to happen.
bool make_room_in_flight(std::uint64_t cell_bytes, std::uint64_t room);

}  // namespace cltour::check
