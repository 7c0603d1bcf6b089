// NOT PORTABLE: NVIDIA's GPUs can copy to local memory while the item goes on, with no register in
// between. The copies come in rounds, of which STAGES - 1 are on their way at once.
#pragma once
#include "block.h"

INLINE uint local_address(local const void* pointer) {
  return (uint)(size_t)pointer;
}

// Outside the matrix, it reads nothing and writes a zero.
INLINE void copy_soon(local float* to, global const float* from, bool inside) {
  __asm__ volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], 4, %2;" ::"r"(local_address(to)),
                   "l"(from), "r"(inside ? 4 : 0)
                   : "memory");
}

INLINE void copy_16_bytes_soon(local void* to, global const void* from) {
  __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(local_address(to)), "l"(from)
                   : "memory");
}

INLINE void end_round() {
  __asm__ volatile("cp.async.commit_group;" ::: "memory");
}

INLINE void await_oldest_round() {
  __asm__ volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
}

INLINE void await_all_copies() {
  __asm__ volatile("cp.async.wait_all;" ::: "memory");
}
