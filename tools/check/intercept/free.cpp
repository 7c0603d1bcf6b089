// The C library's free(), which `delete` ends in too. When we are preloaded this one comes first,
// and sees a transfer's memory go before the driver can crash on it.
#include <dlfcn.h>
#include <malloc.h>

#include "checker.hpp"

using namespace cltour::check;

namespace {

using Free = void (*)(void*);

// Null while it is being looked up, since dlsym may call free().
Free next_free() {
  static std::atomic<Free> next;
  static std::atomic<bool> looking;
  if (!next && !looking.exchange(true)) next = reinterpret_cast<Free>(dlsym(RTLD_NEXT, "free"));
  return next;
}

// Every free() of the process comes here, so it takes no lock unless the block is a watched one.
void check_block(void* pointer) {
  const Region block{reinterpret_cast<std::uintptr_t>(pointer), malloc_usable_size(pointer)};
  if (!watched_starts.any_in(block) || holds_checker_lock) return;
  CheckerLock lock;
  Checker& checker = lock.checker();
  checker.transfers.before_free(block, inside_runtime ? nullptr : checker.sites.here("free"));
}

}  // namespace

extern "C" __attribute__((noinline)) void free(void* pointer) noexcept {
  if (pointer && !watched_starts.empty()) check_block(pointer);
  if (const Free next = next_free()) next(pointer);
}
