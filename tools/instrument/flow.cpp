#include "flow.hpp"

#include <utility>

namespace cltour::instrument {

Uses Flow::uses_of(Variable variable) {
  for (const auto& [pointers, uses] : std::exchange(pending_, {})) {
    for (const Variable pointer : pointers) spread(pointer, uses);
  }
  return uses_[variable];
}

void Flow::spread(Variable variable, Uses uses) {
  if (variable == lost) uses.may_write |= std::exchange(uses.writes, false);
  Uses& known = uses_[variable];
  const Uses both{known.reads || uses.reads, known.writes || uses.writes,
                  known.may_write || uses.may_write, std::min(known.piece, uses.piece)};
  if (std::exchange(known, both) == both) return;
  for (const Variable source : sources_[variable]) spread(source, both);
}

}  // namespace cltour::instrument
