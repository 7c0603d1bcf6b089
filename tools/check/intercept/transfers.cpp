#include "transfers.hpp"

#include <fmt/format.h>

#include <utility>

namespace cltour::check {
namespace {

// Summing every byte twice takes longer than the transfer, so a site that has moved this much gets
// samples. A mistake in a loop has shown by then.
constexpr std::uint64_t bytes_summed_in_full = std::uint64_t{64} << 20;

constexpr const char* in_use_until_complete =
    "a non-blocking transfer returns at once, and uses the host's memory until it is complete.";

}  // namespace

bool WatchedStarts::any_in(const Region& block) const {
  if (block.end() <= lowest_ || block.start > highest_) return false;
  return std::any_of(starts_.begin(), starts_.begin() + count_, [&](const auto& start) {
    return start.load(std::memory_order_relaxed) - block.start < block.width;
  });
}

void WatchedStarts::add(std::uintptr_t start) {
  if (any_in({start, 1})) return;
  if (empty() || start < lowest_) lowest_ = start;
  if (empty() || start > highest_) highest_ = start;
  starts_[count_] = start;
  ++count_;
}

template <typename Predicate>
void Transfers::stop_watching_if(Predicate is_over) {
  const std::size_t ended = std::erase_if(watched_, [&](Watched& watched) {
    if (!is_over(watched)) return false;
    if (watched.never_waited) journal_.withdraw(*watched.never_waited);
    return true;
  });
  if (ended == 0) return;
  watched_starts.clear();
  for (const Watched& watched : watched_) watched_starts.add(watched.region.start);
}

void Transfers::watch(const EventPtr& command, const Access& access) {
  Watched watched{command, access.region, access.memory.number == 0, access.mode != Mode::read};
  if (has_given_up_ || watched.region.size() == 0 || (!watched.is_transfer && !watched.writes))
    return;
  if (watched_.size() == most_transfers_watched) {
    if (watched.writes) unwatched_writer_ = command;
    return;
  }

  const Site* site = command->identity.site;
  if (watched.is_transfer && watched.writes) {
    watched.never_waited = report_never_waited(site);
  } else if (watched.is_transfer && !is_being_written(watched.region)) {
    if ((bytes_summed_[site] += watched.region.size()) > bytes_summed_in_full)
      watched.coverage = Coverage::samples;
    watched.checksum = checksum(watched.region, watched.coverage);
  }
  watched_starts.add(watched.region.start);
  watched_.push_back(std::move(watched));
}

// Every non-blocking read is reported and later withdrawn, so a site's report is worded only once.
std::size_t Transfers::report_never_waited(const Site* site) {
  if (const auto known = read_tickets_.find(site); known != read_tickets_.end())
    return journal_.repeat(known->second);
  const std::size_t ticket = journal_.add(
      {.kind = "host-memory",
       .what = "the program never waited for a non-blocking read",
       .why = "the call returns before the data has arrived, so the array may hold old values.",
       .fix = "pass CL_TRUE to make the read blocking; or wait for its event, or call clFinish, "
              "before using the data.",
       .second = {{site}, Mode::write},
       .only_at_exit = true});
  read_tickets_[site] = ticket;
  return ticket;
}

bool Transfers::is_being_written(const Region& region) const {
  if (unwatched_writer_ && !model_.is_finished(*unwatched_writer_)) return true;
  return std::ranges::any_of(watched_, [&](const Watched& other) {
    return other.writes && overlap(other.region, region);
  });
}

void Transfers::check_finished() {
  if (watched_.empty()) return;
  stop_watching_if([&](Watched& watched) {
    if (!model_.is_finished(*watched.command)) return false;
    compare(watched);
    return true;
  });
}

void Transfers::before_command_writes(const Region& region) {
  for (Watched& watched : watched_) {
    if (watched.checksum && overlap(watched.region, region)) compare(watched);
  }
}

void Transfers::before_free(const Region& block, const Site* site) {
  stop_watching_if([&](const Watched& watched) {
    if (!overlap(watched.region, block)) return false;
    if (site && watched.is_transfer) report_freed(watched, site);
    return true;
  });
}

void Transfers::forget_all() {
  stop_watching_if([](const Watched& /*watched*/) { return true; });
}

void Transfers::compare(Watched& watched) {
  const std::optional<std::uint64_t> before = std::exchange(watched.checksum, std::nullopt);
  if (!before) return;
  if (!is_mapped(watched.region)) return report_freed(watched, nullptr);
  if (checksum(watched.region, watched.coverage) == *before) return;
  journal_.add(
      {.kind = "host-memory",
       .what =
           fmt::format("the host changed the data of a non-blocking write of {} bytes before it "
                       "had waited for it",
                       watched.region.size()),
       .why = in_use_until_complete,
       .fix = "pass CL_TRUE to make the write blocking; or wait for its event before the memory "
              "changes or goes out of scope.",
       .second = watched.use()});
}

void Transfers::report_freed(const Watched& watched, const Site* site) {
  journal_.add(
      {.kind = "host-memory",
       .what = fmt::format("the host freed the {} bytes of a non-blocking {} before it had waited "
                           "for it",
                           watched.region.size(), watched.writes ? "read" : "write"),
       .why = in_use_until_complete,
       .fix = "pass CL_TRUE to make the transfer blocking; or keep the memory until you have "
              "waited for its event.",
       .first = site ? watched.use() : MemoryUse{},
       .second = site ? MemoryUse{{site}} : watched.use()});
}

}  // namespace cltour::check
