// The history of one allocation, or of all host memory: who has used which bytes.
#pragma once

#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "finding.hpp"
#include "unwritten.hpp"

namespace cltour::check {

/// A map command and its bytes, which stay taken until the unmap.
struct Mapping {
  MemoryUse map;
  Region region;
};

class Storage {
 public:
  /// Reports earlier uses that conflict with this one and are not in `known`. A transfer in
  /// `finished` no longer counts as a use of host memory.
  void check(const MemoryUse& use, const Region& region, const Clock& known, const Clock& finished,
             Findings& findings);

  /// Uses within `settled` may be forgotten: every later command will be ordered after them.
  /// `batch` is the first command of the use's batch, or 0; see Queue::Batch.
  void remember(const MemoryUse& use, Region region, std::size_t chain, Kind kind,
                const Clock& settled, Number batch);

  /// Forgets the uses of one memory object and its sub-buffers, and returns their commands.
  Clock forget_object(std::size_t number);

  std::vector<std::shared_ptr<Mapping>> open_mappings;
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
  using Key = std::tuple<Region, const Site*, const char*, std::size_t, Mode>;

  std::map<Key, Uses>& uses_like(const Region& region);
  Region absorb_last(const Key& key, const MemoryUse& use, std::size_t chain, Number batch);
  void forget(const Clock& settled);

  /// By the bit width of their extent, which bounds how far before a position to look.
  std::map<int, std::map<Key, Uses>> by_extent_;
  Key last_key_;
  Clock all_;
  Clock writers_;
  std::size_t until_forgetting_ = 0;
};

}  // namespace cltour::check
