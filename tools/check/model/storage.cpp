#include "storage.hpp"

#include <bit>

namespace cltour::check {
namespace {

// One command can race with a million small ones. This many tell the story.
constexpr std::size_t most_findings_a_use = 32;
constexpr Number commands_kept_apart = 1000;

bool conflict(const MemoryUse& a, const MemoryUse& b) {
  return a.mode != Mode::read || b.mode != Mode::read;
}

}  // namespace

void Storage::check(const MemoryUse& use, const Region& region, const Clock& known,
                    const Clock& finished, Findings& findings) {
  // A transfer may use a mapped pointer as its host memory: that is what mapping is for.
  for (const auto& mapping : open_mappings) {
    if (use.memory.number == 0 || !conflict(mapping->map, use)) continue;
    if (const auto bytes = overlap(mapping->region, region)) {
      findings.add({Kind::mapped, mapping->map, use, *bytes});
    }
  }
  if (known.covers(use.mode == Mode::read ? writers_ : all_)) return;

  Clock known_or_finished = known;
  known_or_finished.join(finished);
  std::size_t found = 0;
  for (const auto& [bits, uses_by_key] : by_extent_) {
    const Region earliest{region.start - std::min(region.start, std::uint64_t{1} << bits)};
    for (auto entry = uses_by_key.lower_bound({earliest, nullptr, nullptr, 0, Mode::none});
         entry != uses_by_key.end() && found < most_findings_a_use; ++entry) {
      const Region& used = std::get<Region>(entry->first);
      const Uses& uses = entry->second;
      if (used.start >= region.end()) break;
      if (!conflict(uses.latest, use)) continue;
      const Number unordered =
          uses.missing_from(uses.latest.memory.number == 0 ? known_or_finished : known);
      const auto bytes = unordered ? overlap(used, region) : std::nullopt;
      if (!bytes) continue;
      Finding finding{uses.kind, uses.latest, use, *bytes};
      finding.first.command.number = unordered;
      findings.add(finding);
      ++found;
    }
  }
}

std::map<Storage::Key, Storage::Uses>& Storage::uses_like(const Region& region) {
  return by_extent_[static_cast<int>(std::bit_width(region.end() - region.start))];
}

// A long batch that walks through a buffer is kept as one use, which a finding names by its last
// command. Returns the region that the new use is to stand for.
Region Storage::absorb_last(const Key& key, const MemoryUse& use, std::size_t chain, Number batch) {
  const auto& region = std::get<Region>(key);
  const auto& before = std::get<Region>(last_key_);
  Key same_but_before = key;
  std::get<Region>(same_but_before) = Region{before.start, before.width};
  if (batch == 0 || use.command.number - batch < commands_kept_apart ||
      same_but_before != last_key_ || region != Region{before.end(), region.width})
    return region;

  std::map<Key, Uses>& uses_by_key = uses_like(before);
  const auto last = uses_by_key.find(last_key_);
  if (last == uses_by_key.end()) return region;
  const Uses& uses = last->second;
  if (uses.chain != chain || uses.latest.command.number < batch || !Clock().covers(uses.earlier) ||
      uses.latest.memory.number != use.memory.number)
    return region;
  uses_by_key.erase(last);
  return {before.start, before.width + region.width};
}

void Storage::remember(const MemoryUse& use, Region region, std::size_t chain, Kind kind,
                       const Clock& settled, Number batch) {
  if (until_forgetting_-- == 0) forget(settled);
  const Identity& command = use.command;
  Key key{region, command.site, use.argument.data(), command.queue, use.mode};
  std::get<Region>(key) = region = absorb_last(key, use, chain, batch);
  last_key_ = key;
  Uses& uses = uses_like(region)[key];
  if (uses.latest.command.number != 0 && uses.chain != chain)
    uses.earlier.advance(uses.chain, uses.latest.command.number);
  uses.latest = use;
  uses.kind = kind;
  uses.chain = chain;
  all_.advance(chain, command.number);
  if (use.mode != Mode::read) writers_.advance(chain, command.number);
}

Clock Storage::forget_object(std::size_t number) {
  Clock commands;
  for (auto& [bits, uses_by_key] : by_extent_) {
    std::erase_if(uses_by_key, [&](const auto& entry) {
      const Uses& uses = entry.second;
      if (uses.latest.memory.number != number && uses.latest.memory.parent != number) return false;
      commands.join(uses.earlier);
      commands.advance(uses.chain, uses.latest.command.number);
      return true;
    });
  }
  return commands;
}

// The next pass waits until as many uses have been added as are left, so each costs a constant.
void Storage::forget(const Clock& settled) {
  until_forgetting_ = 16;
  for (auto& [bits, uses_by_key] : by_extent_) {
    std::erase_if(uses_by_key,
                  [&](const auto& entry) { return entry.second.missing_from(settled) == 0; });
    until_forgetting_ += uses_by_key.size();
  }
}

}  // namespace cltour::check
