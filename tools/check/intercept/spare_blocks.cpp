// This library's own `new` and `delete`. Each command takes a dozen small blocks, which a callback
// often gives back on another thread. malloc() is slow at that, and slows the program's own calls.
#include <array>
#include <cstdlib>
#include <new>
#include <utility>

#include "tools/intercept/inside/process.hpp"

namespace {

struct SpareBlock {
  SpareBlock* next;
};

// By size, in steps. They all came from malloc(), and the checker's lock guards the lists.
constexpr std::size_t size_step = 16;
std::array<SpareBlock*, 32> spare_blocks;

SpareBlock** spares_of(std::size_t size) {
  const std::size_t index = size / size_step;
  return cltour::intercept::holds_process_lock && index < spare_blocks.size() ? &spare_blocks[index]
                                                                              : nullptr;
}

}  // namespace

void* operator new(std::size_t size) {
  if (SpareBlock** list = spares_of(size); list && *list)
    return std::exchange(*list, (*list)->next);
  if (void* block = std::malloc(size | (size_step - 1))) return block;
  throw std::bad_alloc();
}

void operator delete(void* block) noexcept {
  std::free(block);
}

void operator delete(void* block, std::size_t size) noexcept {
  SpareBlock** list = block ? spares_of(size) : nullptr;
  if (!list) return std::free(block);
  *list = new (block) SpareBlock{*list};
}
