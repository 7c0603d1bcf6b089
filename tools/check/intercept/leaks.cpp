// Counts the objects that the program holds, by the site that made them.
#include "checker.hpp"

namespace cltour::check {
namespace {

// The launcher adds up the sites of one line, and decides what is a leak. Fewer objects than this
// would only fill the journal.
constexpr std::uint64_t fewest_to_report = 4;

std::uint64_t bytes_owned_by(const Object& object) {
  if (object.type != ObjectType::memory) return 0;
  const auto& memory = static_cast<const MemoryState&>(object);
  return memory.parent ? 0 : memory.size;
}

}  // namespace

// The journal is kept up to date, since a program can release objects until its last moment.
void Checker::count_held(const Object& object, int change) {
  auto& [tally, report] = held_by_site_[object.made_at];
  tally.count += change;
  tally.bytes += change * bytes_owned_by(object);
  journal.header().held.at(static_cast<std::size_t>(object.type)) += change;
  if (!report && tally.count >= fewest_to_report) {
    report =
        journal.add({.kind = "leak", .what = type_name(object.type), .second = {{object.made_at}}});
  }
  if (report) journal.set(*report, tally);
}

}  // namespace cltour::check
