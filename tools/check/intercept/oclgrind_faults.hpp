// Two faults of Oclgrind 21.10 that would make a right program look wrong under --kernels.
#pragma once

#include <set>

#include "../model/model.hpp"
#include "journal.hpp"

namespace cltour::check {

/// Oclgrind corrupts the heap when a static object's destructor calls it, as those of CLHPP's
/// defaults do. Call this on the main thread, and such releases stop short of it.
void spare_oclgrind_at_exit();

/// When the host writes part of a buffer, or fills it, Oclgrind takes the rest as never set. This
/// names the kernels that such a buffer reaches, so that the launcher can leave those reports out.
class PartialWrites {
 public:
  void note(const Command& command, Journal& journal);

 private:
  std::set<std::size_t> misjudged_;  ///< By the number of the whole buffer.
};

}  // namespace cltour::check
