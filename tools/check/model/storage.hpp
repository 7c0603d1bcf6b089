// The history of one allocation, or of all host memory: who has used which bytes.
#pragma once

#include <tuple>

#include "finding.hpp"
#include "region_map.hpp"
#include "unwritten.hpp"

namespace cltour::check {

class Storage {
 public:
  /// Reports earlier uses that conflict with this one and are not in `known`. A transfer in
  /// `finished` no longer counts as a use of host memory.
  void check(const MemoryUse& use, const Region& region, const Clock& known, const Clock& finished,
             Findings& findings);

  /// Uses within `settled` may be forgotten: every later command will be ordered after them. So
  /// may transfers in `finished`.
  /// `batch` is the first command of the use's batch, or 0; see Queue::Batch.
  void remember(const MemoryUse& use, Region region, std::size_t chain, Kind kind,
                const Clock& settled, const Clock& finished, Number batch);

  /// Forgets the uses of one memory object and its sub-buffers, and returns their commands.
  Clock forget_object(const Memory& memory);

  /// A map command's bytes stay taken until they are closed.
  void open_mapping(const MemoryUse& map, const Region& region);
  void close_mapping(Number map, const Region& region);

  Unwritten unwritten;

 private:
  /// All the commands from one site and queue that used the same bytes in the same way.
  struct Uses {
    MemoryUse latest;
    Kind kind = Kind::race;  ///< What a conflict with them is.
    std::size_t chain = 0;   ///< Of the latest, which is latest.command.
    Clock earlier;           ///< Those in other chains. Most often there are none.

    /// One of them that the clock lacks, or 0.
    Number missing_from(const Clock& known) const {
      return known.at(chain) < latest.command.number ? latest.command.number : known.lacks(earlier);
    }
  };
  using Source = std::tuple<const Site*, const char*, std::size_t, Mode>;

  Region absorb_last(const Region& region, const Source& source, const MemoryUse& use,
                     std::size_t chain, Number batch);
  void forget(const Clock& settled, const Clock& finished);

  // Those that read, then those that may write: a read need not look at other reads.
  std::array<RegionMap<Source, Uses>, 2> uses_;
  std::array<RegionMap<Number, MemoryUse>, 2> mappings_;
  Region last_region_;
  Source last_source_;
  Clock all_;
  Clock writers_;
  std::size_t until_forgetting_ = 0;
};

}  // namespace cltour::check
