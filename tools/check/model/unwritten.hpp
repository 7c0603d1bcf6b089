// The bytes of an allocation that nothing has written yet.
#pragma once

#include <map>

#include "tools/intercept/inside/region.hpp"

namespace cltour::check {

using intercept::Bytes;
using intercept::Region;

class Unwritten {
 public:
  explicit Unwritten(std::uint64_t size = 0);

  /// So that the memory needed has a bound.
  static constexpr std::size_t most_runs = std::size_t{1} << 18;

  /// Returns false if that left more than most_runs. All counts as written from then on.
  bool write(const Region& region);
  /// The first run of the region's bytes that is still unwritten.
  std::optional<Bytes> first_in(const Region& region) const;

 private:
  std::map<std::uint64_t, std::uint64_t> begin_by_end_;
};

}  // namespace cltour::check
