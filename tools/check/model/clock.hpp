// A set of commands that are known to be complete.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

namespace cltour::check {

/// Commands are numbered from 1, as they are enqueued.
using Number = std::uint64_t;

/// Commands are dealt into chains, in each of which a command is ordered after the one before. So a
/// set that holds all that precedes its members is one number for each chain: a vector clock.
/// An out-of-order queue can have a chain for every command, so clocks are trees that share their
/// unchanged parts, and copying one costs nothing.
class Clock {
 public:
  using Visit = std::function<void(std::size_t chain, Number number)>;

  Number at(std::size_t chain) const;
  void advance(std::size_t chain, Number number);
  void join(const Clock& other);

  /// A command of `other` that this clock lacks, or 0 if there is none.
  Number lacks(const Clock& other) const;
  bool covers(const Clock& other) const { return lacks(other) == 0; }
  /// Visits each chain in which this clock is ahead of the other, with its number there.
  void each_ahead_of(const Clock& other, const Visit& visit) const;

  struct Node;

 private:
  std::shared_ptr<Node> root_;
};

}  // namespace cltour::check
