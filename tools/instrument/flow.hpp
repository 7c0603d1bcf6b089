// Which of a kernel's buffers are read and written. Pointers are followed from variable to
// variable, and through calls, without regard to the order of statements.
#pragma once

#include <map>
#include <set>
#include <vector>

namespace cltour::instrument {

/// A variable, by the position of its declaration.
using Variable = std::size_t;
using Variables = std::set<Variable>;
/// Stands for all pointers that are kept in memory or as integers, where they cannot be followed.
constexpr Variable lost = 0;

struct Uses {
  bool reads = false;
  bool writes = false;
  bool may_write = false;  ///< Through a pointer that was lost, and may have come from here.
  /// Every access starts at a multiple of so many bytes, and has a multiple of as many.
  std::size_t piece = 64;

  bool operator==(const Uses&) const = default;
};

class Flow {
 public:
  /// `to` may now point to whatever those do.
  void assign(Variable to, const Variables& from) { sources_[to].insert(from.begin(), from.end()); }

  /// What is done through a pointer is done to everything that it may have come from.
  void use(const Variables& pointers, const Uses& uses) { pending_.emplace_back(pointers, uses); }

  /// Call this once the whole program has been seen.
  Uses uses_of(Variable variable);

 private:
  void spread(Variable variable, Uses uses);

  std::map<Variable, Variables> sources_;
  std::vector<std::pair<Variables, Uses>> pending_;
  std::map<Variable, Uses> uses_;
};

}  // namespace cltour::instrument
