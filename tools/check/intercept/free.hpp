// Which blocks the C library's free() and its like must tell the checker about.
#pragma once

#include <cstdint>

namespace cltour::check {

// Call these under the checker's lock. An address may be watched several times over.
void watch_for_free(std::uintptr_t address);
void stop_watching_for_free(std::uintptr_t address);

/// False if we are not preloaded, or the program has a free() of its own.
bool sees_free();

}  // namespace cltour::check
