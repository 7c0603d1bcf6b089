#include "storage.hpp"

#include <span>
#include <vector>

namespace cltour::check {
namespace {

// One command can race with a million small ones. This many tell the story.
constexpr std::size_t most_findings_a_use = 32;
constexpr Number commands_kept_apart = 1000;

bool may_write(const MemoryUse& use) {
  return use.mode != Mode::read;
}

// Of the readers and the writers, those that this use can conflict with.
auto rivals(const auto& readers_and_writers, const MemoryUse& use) {
  return std::span(readers_and_writers).last(may_write(use) ? 2 : 1);
}

}  // namespace

void Storage::check(const MemoryUse& use, const Region& region, const Clock& known,
                    const Clock& finished, Findings& findings) {
  // A transfer may use a mapped pointer as its host memory: that is what mapping is for.
  for (const auto& mappings : rivals(mappings_, use)) {
    if (use.memory.number == 0) break;
    mappings.each_overlap(region, [&](const MemoryUse& map, Bytes bytes) {
      findings.add({Kind::mapped, map, use, bytes});
    });
  }
  if (known.covers(use.mode == Mode::read ? writers_ : all_)) return;

  Clock known_or_finished = known;
  known_or_finished.join(finished);
  std::size_t found = 0;
  const auto report = [&](const Region& used, const Source& /*source*/, const Uses& uses) {
    const Number unordered =
        uses.missing_from(uses.latest.memory.number == 0 ? known_or_finished : known);
    const auto bytes = unordered ? overlap(used, region) : std::nullopt;
    if (!bytes) return false;
    if (++found > most_findings_a_use) return true;
    Finding finding{uses.kind, uses.latest, use, *bytes};
    finding.first.command.number = unordered;
    findings.add(finding);
    return false;
  };
  for (const auto& uses : rivals(uses_, use)) {
    if (uses.any_near(region, report))
      return findings.not_checked("further races of a command that is already in 32");
  }
}

void Storage::open_mapping(const MemoryUse& map, const Region& region) {
  mappings_[may_write(map)].at(region, map.command.number) = map;
}

void Storage::close_mapping(Number map, const Region& region) {
  for (auto& mappings : mappings_) mappings.erase(region, map);
}

// A long batch that walks through a buffer is kept as one use, which a finding names by its last
// command. Returns the region that the new use is to stand for.
Region Storage::absorb_last(const Region& region, const Source& source, const MemoryUse& use,
                            std::size_t chain, Number batch) {
  const Region before = last_region_;
  if (batch == 0 || use.command.number - batch < commands_kept_apart || source != last_source_ ||
      before != Region{before.start, before.width} || region != Region{before.end(), region.width})
    return region;

  const Uses* uses = uses_[may_write(use)].find(before, source);
  if (!uses || uses->chain != chain || uses->latest.command.number < batch ||
      !Clock().covers(uses->earlier) || uses->latest.memory.number != use.memory.number)
    return region;
  uses_[may_write(use)].erase(before, source);
  return {before.start, before.width + region.width};
}

void Storage::remember(const MemoryUse& use, Region region, std::size_t chain, Kind kind,
                       const Clock& settled, const Clock& finished, Number batch) {
  if (until_forgetting_-- == 0) forget(settled, finished);
  const Identity& command = use.command;
  const Source source{command.site, use.argument.data(), command.queue, use.mode};
  last_region_ = region = absorb_last(region, source, use, chain, batch);
  last_source_ = source;
  Uses& uses = uses_[may_write(use)].at(region, source);
  if (uses.latest.command.number != 0 && uses.chain != chain)
    uses.earlier.advance(uses.chain, uses.latest.command.number);
  uses.latest = use;
  uses.kind = kind;
  uses.chain = chain;
  all_.advance(chain, command.number);
  if (use.mode != Mode::read) writers_.advance(chain, command.number);
}

Clock Storage::forget_object(const Memory& memory) {
  Clock commands;
  for (auto& all : uses_) {
    std::vector<std::pair<Region, Source>> over;
    all.any_near({memory.base, memory.size}, [&](Region region, Source source, const Uses& uses) {
      const Memory& used = uses.latest.memory;
      if (used.number != memory.number && used.parent != memory.number) return false;
      commands.join(uses.earlier);
      commands.advance(uses.chain, uses.latest.command.number);
      over.emplace_back(region, source);
      return false;
    });
    for (const auto& [region, source] : over) all.erase(region, source);
  }
  return commands;
}

// The next pass waits until as many uses have been added as are left, so each costs a constant.
void Storage::forget(const Clock& settled, const Clock& finished) {
  until_forgetting_ = 16;
  for (auto& all : uses_) {
    until_forgetting_ += all.erase_if([&](const Uses& uses) {
      return uses.missing_from(settled) == 0 ||
             (uses.latest.memory.number == 0 && uses.missing_from(finished) == 0);
    });
  }
}

}  // namespace cltour::check
