#include "in_flight.hpp"

#include <list>

#include "checker.hpp"

namespace cltour::check {
namespace {

using Launches = std::list<InFlight>;

// A thread takes the launches that it looks at out of the checker, so that no other releases them.
Launches take_all() {
  return with_checker([](Checker& checker) { return std::exchange(checker.in_flight, {}); });
}

void put_back(Launches& launches) {
  with_checker(
      [&](Checker& checker) { checker.in_flight.splice(checker.in_flight.begin(), launches); });
}

// A callback may not block, and a command behind a user event may be waiting for this very thread.
bool is_safe_to_wait() {
  return !running_callback &&
         with_checker([](Checker& checker) { return checker.model.unjudged() == 0; });
}

void release(const InFlight& launch) {
  REAL(clReleaseEvent, launch.launched);
  REAL(clReleaseEvent, launch.copied);
}

void finish(const InFlight& launch) {
  if (!has_ended(launch.copied)) REAL(clWaitForEvents, 1, &launch.copied);
  release(launch);
}

}  // namespace

void add_in_flight(const InFlight& launch) {
  REAL(clRetainEvent, launch.launched);
  REAL(clRetainEvent, launch.copied);
  // The new copy of a log has all that an earlier one has.
  Launches earlier;
  with_checker([&](Checker& checker) {
    Launches& all = checker.in_flight;
    const auto same = std::ranges::find_if(
        all, [&](const InFlight& one) { return one.page == launch.page && one.cell_bytes == 0; });
    if (same != all.end()) earlier.splice(earlier.end(), all, same);
    all.push_back(launch);
  });
  std::ranges::for_each(earlier, release);
}

void collect_logs() {
  Launches launches = take_all();
  if (launches.empty()) return;
  const bool may_wait = is_safe_to_wait();
  launches.remove_if([&](const InFlight& one) {
    const bool is_over = has_ended(may_wait ? one.launched : one.copied);
    if (is_over) finish(one);
    return is_over;
  });
  put_back(launches);
}

bool make_room_in_flight(std::uint64_t cell_bytes, std::uint64_t room) {
  Launches launches = take_all();
  const bool may_wait = is_safe_to_wait();
  for (const InFlight& one : launches) cell_bytes += one.cell_bytes;
  launches.remove_if([&](const InFlight& one) {
    if (cell_bytes <= room || one.cell_bytes == 0 || !(may_wait || has_ended(one.copied)))
      return false;
    cell_bytes -= one.cell_bytes;
    finish(one);
    return true;
  });
  put_back(launches);
  return cell_bytes <= room;
}

}  // namespace cltour::check
