// Which blocks the C library's free() and its like must tell the checker about.
#pragma once

#include <cstdint>

#include "tools/intercept/inside/region.hpp"

namespace cltour::check {

// Call these under the checker's lock. A region may be watched several times over.
void watch_for_free(const intercept::Region& region);
void stop_watching_for_free(std::uintptr_t address);

/// False if we are not preloaded, or the program has an allocator of its own.
bool sees_free();

}  // namespace cltour::check
