#include "transfers.hpp"

#include <fmt/format.h>

#include "free.hpp"
#include "tools/intercept/inside/checksum.hpp"

namespace cltour::check {
namespace {

constexpr const char* in_use_until_complete =
    "a non-blocking transfer returns at once, and uses the host's memory until it is complete.";
constexpr const char* lives_in_host_memory =
    "a CL_MEM_USE_HOST_PTR object has no memory of its own, so its commands use the host's.";

// A command behind a user event has no chain yet, so it gets one that no real chain can be.
std::size_t chain_while_held(const Event& command) {
  return SIZE_MAX - command.identity.number;
}

}  // namespace

Transfers::Index& Transfers::index_of(const Watched& watched) {
  if (watched.use.mode != Mode::read) return writers_;
  return watched.checksum ? summed_readers_ : other_readers_;
}

void Transfers::add(const Watched& watched) {
  Index& index = index_of(watched);
  const std::pair tag(watched.use.command.site, watched.chain);
  if (const InFlight::iterator* same = index.find(watched.region, tag)) {
    const Watched earlier = stop_watching(*same);
    if (earlier.checksum != watched.checksum) report_changed(earlier);
  }
  index.at(watched.region, tag) =
      in_flight_.emplace(std::pair(watched.chain, watched.use.command.number), watched);
  watch_for_free(watched.region);
}

Transfers::Watched Transfers::take(InFlight::iterator entry) {
  const Watched watched = in_flight_.extract(entry).mapped();
  index_of(watched).erase(watched.region, {watched.use.command.site, watched.chain});
  stop_watching_for_free(watched.region.start);
  return watched;
}

Transfers::Watched Transfers::stop_watching(InFlight::iterator entry) {
  if (const auto id = entry->second.never_waited) journal_.withdraw(*id);
  return take(entry);
}

void Transfers::watch(const Event& command, const Access& access, Role role) {
  if (access.region.size() == 0) return;
  if (!sees_free())
    journal_.not_checked("host memory that is freed too early, as free() or delete is not seen");
  Watched watched{{command.identity, access.mode, access.argument, access.memory},
                  access.region,
                  command.judged ? command.chain : chain_while_held(command),
                  role == Role::map || role == Role::unmap};
  if (watched.is_transfer() && access.mode != Mode::read) {
    watched.never_waited = report_never_waited(command.identity.site);
  } else if (watched.is_transfer() && !writers_.overlaps(access.region) &&
             !is_shared(access.region)) {
    watched.checksum = checksum(access.region, Coverage::every_byte);
  }
  add(watched);
}

void Transfers::let_go(const std::vector<EventPtr>& commands) {
  for (const EventPtr& command : commands) {
    const std::pair held(chain_while_held(*command), command->identity.number);
    while (in_flight_.contains(held)) {
      Watched watched = take(in_flight_.find(held));
      watched.chain = command->chain;
      add(watched);
    }
  }
}

void Transfers::end_finished(const std::function<void(const Watched&)>& conclude) {
  model_.take_finished([&](std::size_t chain, Number number) {
    auto entry = in_flight_.lower_bound({chain, 0});
    while (entry != in_flight_.end() && entry->first <= std::pair(chain, number))
      conclude(stop_watching(entry++));
  });
}

void Transfers::check_finished() {
  end_finished([&](const Watched& watched) { compare(watched); });
}

void Transfers::give_up_on(const Frontier* commands, std::string_view occasion) {
  check_finished();
  commands ? model_.seen_complete(*commands) : model_.assume_all_complete();
  end_finished([&](const Watched& watched) {
    compare(watched);  // Until now, the host had no reason to think it complete.
    journal_.not_checked(fmt::format("the host memory of commands in flight at {}", occasion));
  });
}

void Transfers::before_command_writes(const Region& region) {
  for (const InFlight::iterator entry : summed_readers_.overlapping(region)) {
    Watched watched = take(entry);
    compare(watched);
    watched.checksum.reset();
    add(watched);
  }
}

void Transfers::check_copied(const Region& region, const Site* site) {
  for (const InFlight::iterator entry : writers_.overlapping(region)) {
    if (!entry->second.is_transfer()) continue;
    journal_.add({.kind = "host-memory",
                  .what = "CL_MEM_COPY_HOST_PTR copies memory that a non-blocking read may not "
                          "have filled yet",
                  .why = in_use_until_complete,
                  .fix = "pass CL_TRUE to make the read blocking; or wait for its event first.",
                  .first = entry->second.use,
                  .second = {{site}}});
  }
}

void Transfers::before_free(const Region& block, const Site* site) {
  bool is_reported = false;
  for (const Index* index : {&writers_, &summed_readers_, &other_readers_}) {
    for (const InFlight::iterator entry : index->overlapping(block)) {
      const Watched watched = stop_watching(entry);
      if (!site || watched.is_map) continue;
      report_freed(watched, site);
      is_reported = true;
    }
  }
  if (!site) return;
  for (const Memory& memory : lent_.overlapping(block)) {
    take_back(memory);
    if (!is_reported) freed_under_[memory.number] = site;
  }
}

void Transfers::lend(const Memory& memory) {
  lent_.at({memory.base, memory.size}, memory.number) = memory;
  watch_for_free({memory.base, memory.size});
}

void Transfers::take_back(const Memory& memory) {
  freed_under_.erase(memory.number);
  if (lent_.erase({memory.base, memory.size}, memory.number)) stop_watching_for_free(memory.base);
}

void Transfers::check_lent(const Site* command, const Access& access) {
  const Memory& memory = access.memory;
  const auto freed = freed_under_.find(memory.parent ? memory.parent : memory.number);
  if (freed == freed_under_.end()) return;
  journal_.add(
      {.kind = "host-memory",
       .what = name_of(memory) + " is used after the host freed the memory that it lives in",
       .why = lives_in_host_memory,
       .fix = "keep the memory as long as the object; or use CL_MEM_COPY_HOST_PTR.",
       .first = {{freed->second}},
       .second = {{command}, access.mode, access.argument, memory}});
}

void Transfers::share(const Region& region) {
  before_command_writes(region);
  if (shared_by_start_.emplace(region.start, region).second) shared_.at(region, {}) = true;
}

Region Transfers::unshare(std::uintptr_t start) {
  const auto entry = shared_by_start_.extract(start);
  if (!entry) return {};
  shared_.erase(entry.mapped(), {});
  return entry.mapped();
}

// Every non-blocking read is reported and later withdrawn, so a site's report is worded only once.
ReportId Transfers::report_never_waited(const Site* site) {
  if (const auto known = read_reports_.find(site); known != read_reports_.end())
    return journal_.repeat(known->second);
  const ReportId id = journal_.add(
      {.kind = "host-memory",
       .what = "the program never waited for a non-blocking read",
       .why = "the call returns before the data has arrived, so the array may hold old values.",
       .fix = "pass CL_TRUE to make the read blocking; or wait for its event, or call clFinish, "
              "before using the data.",
       .second = {{site}, Mode::write},
       .only_at_exit = true});
  read_reports_[site] = id;
  return id;
}

void Transfers::compare(const Watched& watched) {
  if (!watched.checksum) return;
  if (!is_mapped(watched.region)) return report_freed(watched, nullptr);
  if (checksum(watched.region, Coverage::every_byte) != *watched.checksum) report_changed(watched);
}

void Transfers::report_changed(const Watched& watched) {
  journal_.add(
      {.kind = "host-memory",
       .what =
           fmt::format("the host changed the data of a non-blocking write of {} bytes before it "
                       "had waited for it",
                       watched.region.size()),
       .why = in_use_until_complete,
       .fix = "pass CL_TRUE to make the write blocking; or wait for its event before the memory "
              "changes or goes out of scope.",
       .second = watched.use});
}

void Transfers::report_freed(const Watched& watched, const Site* site) {
  Mistake mistake{.kind = "host-memory",
                  .first = site ? watched.use : MemoryUse{},
                  .second = site ? MemoryUse{{site}} : watched.use};
  if (watched.is_transfer()) {
    mistake.what =
        fmt::format("the host freed the {} bytes of a non-blocking {} before it had waited for it",
                    watched.region.size(), watched.use.mode == Mode::read ? "write" : "read");
    mistake.why = in_use_until_complete;
    mistake.fix =
        "pass CL_TRUE to make the transfer blocking; or keep the memory until you have waited for "
        "its event.";
  } else {
    mistake.what =
        fmt::format("the host freed the memory that {} lives in, while a command uses it",
                    name_of(watched.use.memory));
    mistake.why = lives_in_host_memory;
    mistake.fix = "wait for the command first, or free it in the object's destructor callback.";
  }
  journal_.add(mistake);
}

}  // namespace cltour::check
