// Copies A and B into the order in which tensor cores take them. A panel is TILE_M rows of A, or
// TILE_N columns of B, and has a tile for each round of 16 terms. A stays in floats. B is split.
//
// A group of 128 items copies a strip of 64 lines by 16 terms. After the panels comes a flag for
// each strip, which says whether it holds a number that does not split.
#include "tensor_product.h"

#define TILE_A (TILE_M * 4)  // In float4s.
#define PART_B (TILE_N * 2)  // In uint4s.
#define TILE_B (3 * PART_B)

// It is a barrier too.
INLINE bool in_any_item(bool holds) {
  uint items;
  __asm__ volatile("{.reg .pred p; setp.ne.u32 p, %1, 0; bar.red.popc.u32 %0, 0, p;}"
                   : "=r"(items)
                   : "r"((uint)holds)
                   : "memory");
  return items > 0;
}

INLINE void flag_strip(global uint* flags, uint at, float8 values) {
  Range range = EMPTY_RANGE;
  widen(&range, values);
  const bool awkward = in_any_item(!splits_well(range));
  if (get_local_id(0) == 0) flags[at] = awkward;
}

// Whether this item finds a flag set, among its share of those of a panel of `lines` lines.
INLINE bool finds_flag(global const uint* flags, uint panel, uint lines, uint rounds) {
  const uint count = lines / 64 * rounds;
  uint found = 0;
  for (uint at = get_local_id(0); at < count; at += get_local_size(0))
    found |= flags[panel * count + at];
  return found;
}

// An item copies a lane's share of 16 rows: two pairs of terms, eight apart, of two rows.
kernel void pack_a(global const float* restrict a, Block block, global float4* restrict panels,
                   uint depth) {
  const uint item = get_local_id(0), lane = item % 32, strips = get_num_groups(0);
  const uint strip = get_group_id(0), round = get_group_id(1), rounds = depth / 16;
  const uint top = strip * 64 + item / 32 * 16, row = top + lane / 4, i = round * 16 + lane % 4 * 2;
  const float8 values =
      (float8)(element(a, block, row, i), element(a, block, row, i + 1),
               element(a, block, row + 8, i), element(a, block, row + 8, i + 1),
               element(a, block, row, i + 8), element(a, block, row, i + 9),
               element(a, block, row + 8, i + 8), element(a, block, row + 8, i + 9));
  global float4* to = panels + (top / TILE_M * rounds + round) * TILE_A + top % TILE_M * 4 + lane;
  to[0] = values.lo;
  to[32] = values.hi;
  flag_strip((global uint*)(panels + strips * rounds * 64 * 4), strip * rounds + round, values);
}

// What pack_a wrote for a lane, of one of its warp's patches.
INLINE float8 read_rows(global const float4* place, uint round, uint patch) {
  place += round * TILE_A + patch * 64;
  return (float8)(place[0], place[32]);
}

// An item copies eight terms of one column. Each part of a tile is made of blocks of eight columns
// by eight terms, four to a patch.
kernel void pack_b(global const float* restrict b, Block block, global uint4* restrict panels,
                   uint depth) {
  const uint item = get_local_id(0), strips = get_num_groups(0), rounds = depth / 16;
  const uint strip = get_group_id(0), round = get_group_id(1), left = strip * 64 + item / 32 * 16;
  const uint col = left + item / 16 % 2 * 8 + item % 8, i = round * 16 + item / 8 % 2 * 8;
  const float8 values = (float8)(element(b, block, i, col), element(b, block, i + 1, col),
                                 element(b, block, i + 2, col), element(b, block, i + 3, col),
                                 element(b, block, i + 4, col), element(b, block, i + 5, col),
                                 element(b, block, i + 6, col), element(b, block, i + 7, col));
  const Parts parts = split(values);
  global uint4* to =
      panels + (left / TILE_N * rounds + round) * TILE_B + left % TILE_N * 2 + item % 32;
  to[0] = parts.high;
  to[PART_B] = parts.middle;
  to[2 * PART_B] = parts.low;
  flag_strip((global uint*)(panels + strips * rounds * 64 * 6), strip * rounds + round, values);
}
