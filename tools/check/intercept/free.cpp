// The C library's ways to give memory back; `delete` ends in free() too. When we are preloaded ours
// come first, and see a transfer's memory go before the driver can crash on it.
#include "free.hpp"

#include <dlfcn.h>
#include <malloc.h>
#include <sys/mman.h>

#include <cstdarg>
#include <string_view>

#include "checker.hpp"

using namespace cltour::check;

namespace {

// Every free() of the process asks this, so most are answered without a lock. The lock is its own,
// since the checker's is held around calls to the dynamic linker, which frees.
class WatchedAddresses {
 public:
  void add(const Region& region) {
    const auto lock = lock_eagerly(mutex_);
    addresses_.insert(region.start);
    ++count_near(region.start);
    longest_ = std::max(longest_.load(), region.end() - region.start);
  }

  void remove(std::uintptr_t address) {
    const auto lock = lock_eagerly(mutex_);
    addresses_.erase(addresses_.find(address));
    --count_near(address);
  }

  bool any_in(const Region& block) {
    bool is_possible = block.width > 64 * grain;
    for (std::uintptr_t at = block.start; !is_possible && at < block.end() + grain; at += grain)
      is_possible = count_near(at) > 0;
    if (!is_possible) return false;
    const auto lock = lock_eagerly(mutex_);
    const auto next = addresses_.lower_bound(block.start);
    return next != addresses_.end() && *next < block.end();
  }

  // Unlike a block, pages can be the tail of a watched region.
  bool may_reach_into(const Region& pages) {
    const std::uintptr_t back = std::min(longest_.load(), pages.start);
    return any_in({pages.start - back, back + pages.width});
  }

 private:
  static constexpr std::uintptr_t grain = 256;
  std::atomic<unsigned>& count_near(std::uintptr_t address) {
    return counts_[address / grain % counts_.size()];
  }

  std::mutex mutex_;
  std::multiset<std::uintptr_t> addresses_;
  std::array<std::atomic<unsigned>, 1 << 14> counts_{};
  std::atomic<std::uintptr_t> longest_ = 0;
};

std::atomic<WatchedAddresses*> watched_addresses;  // Null until the first, and never destroyed.
std::atomic<void (*)(void*)> next_free;
std::atomic<void* (*)(void*, size_t)> next_realloc;
std::atomic<bool> free_came_here;

__attribute__((constructor)) void forget_addresses_at_fork() {
  pthread_atfork(nullptr, nullptr, [] { watched_addresses = nullptr; });
}

// Another allocator brings its own `delete`, which never calls free().
const bool is_c_librarys_allocator = [] {
  Dl_info found{};
  return dladdr(dlsym(RTLD_NEXT, "free"), &found) != 0 &&
         std::string_view(found.dli_fname).find("/libc.so") != std::string_view::npos;
}();

#define NEXT(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

// This is done as early as can be, since dlsym() frees the message that dlerror() is to give.
__attribute__((constructor)) void look_up_allocator() {
  static std::atomic<bool> looking;  // dlsym may call free().
  if (looking.exchange(true)) return;
  next_free = NEXT(free);
  next_realloc = NEXT(realloc);
}

void note_freed(const char* call, const Region& region) {
  with_checker([&](Checker& checker) {
    checker.transfers.before_free(region, inside_runtime ? nullptr : checker.sites.here(call));
  });
}

void check_block(const char* call, void* pointer) {
  WatchedAddresses* addresses = watched_addresses;
  if (!pointer || !addresses || holds_process_lock) return;
  const Region block{address_of(pointer), malloc_usable_size(pointer)};
  if (addresses->any_in(block)) note_freed(call, block);
}

void check_pages(const char* call, const void* start, std::size_t size) {
  WatchedAddresses* addresses = watched_addresses;
  const Region pages{address_of(start), size};
  if (addresses && !holds_process_lock && addresses->may_reach_into(pages)) note_freed(call, pages);
}

}  // namespace

void cltour::check::watch_for_free(const Region& region) {
  if (!watched_addresses) watched_addresses = new WatchedAddresses;
  watched_addresses.load()->add(region);
}

void cltour::check::stop_watching_for_free(std::uintptr_t address) {
  watched_addresses.load()->remove(address);
}

bool cltour::check::sees_free() {
  return free_came_here && is_c_librarys_allocator;
}

extern "C" __attribute__((noinline)) void free(void* pointer) noexcept {
  check_block("free", pointer);
  if (!free_came_here) {
    free_came_here = true;
    look_up_allocator();
  }
  if (const auto next = next_free.load()) next(pointer);
}

// A block that happens to stay where it is counts too: on another run it will move.
extern "C" __attribute__((noinline)) void* realloc(void* pointer, size_t size) noexcept {
  if (!next_realloc) next_realloc = NEXT(realloc);
  check_block("realloc", pointer);
  return next_realloc.load()(pointer, size);
}

extern "C" __attribute__((noinline)) void* mremap(void* start, size_t size, size_t new_size,
                                                  int flags, ...) noexcept {
  static const auto next = NEXT(mremap);
  const std::size_t kept = flags & MREMAP_MAYMOVE ? 0 : std::min(size, new_size);
  check_pages("mremap", static_cast<char*>(start) + kept, size - kept);
  std::va_list more;
  va_start(more, flags);
  void* place = flags & MREMAP_FIXED ? va_arg(more, void*) : nullptr;
  va_end(more);
  return next(start, size, new_size, flags, place);
}

extern "C" __attribute__((noinline)) int munmap(void* start, size_t size) noexcept {
  static const auto next = NEXT(munmap);
  check_pages("munmap", start, size);
  return next(start, size);
}
