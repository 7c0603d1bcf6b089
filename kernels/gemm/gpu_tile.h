// One work-item's share of a tile, as vectors.cl and the later kernels use it. Its rows and
// its columns come in fours, spread so that neighbouring items read neighbouring float4s.
#include "block.h"

#define ITEMS_X (TILE_N / ITEM_N)
#define ITEMS_Y (TILE_M / ITEM_M)
#define TEAM (ITEMS_X * ITEMS_Y)      // The items that share a tile.
#define TILE_A (TILE_K * TILE_M / 4)  // In float4s.
#define TILE_B (TILE_K * TILE_N / 4)

// What the item needs from one column of A's tile and one row of B's.
typedef struct {
  float4 a[ITEM_M / 4];
  float4 b[ITEM_N / 4];
} Slice;

INLINE void read_slice(Slice* slice, local const float4* tile_a, local const float4* tile_b,
                       uint i) {
  const uint x = get_local_id(0), y = get_local_id(1);
#pragma unroll
  for (uint r = 0; r < ITEM_M / 4; ++r) slice->a[r] = tile_a[i * (TILE_M / 4) + r * ITEMS_Y + y];
#pragma unroll
  for (uint s = 0; s < ITEM_N / 4; ++s) slice->b[s] = tile_b[i * (TILE_N / 4) + s * ITEMS_X + x];
}

INLINE void add_products(float4 sums[ITEM_M][ITEM_N / 4], const Slice* slice) {
#pragma unroll
  for (uint r = 0; r < ITEM_M; ++r) {
    const float4 four = slice->a[r / 4];
    const float a = r % 4 == 0 ? four.x : r % 4 == 1 ? four.y : r % 4 == 2 ? four.z : four.w;
#pragma unroll
    for (uint s = 0; s < ITEM_N / 4; ++s) sums[r][s] += a * slice->b[s];
  }
}

INLINE void write_sums(float4 sums[ITEM_M][ITEM_N / 4], global float* c, Output out) {
  out.block.step = 1;  // True already, but now the compiler knows it.
  const Block block = out.block;
  const uint left = get_group_id(0) * TILE_N + get_local_id(0) * 4;
  const uint top = get_group_id(1) * TILE_M + get_local_id(1) * 4;
  const bool plain = comes_in_fours(block) && out.alpha == 1 && out.beta == 0;
#pragma unroll
  for (uint r = 0; r < ITEM_M; ++r) {
#pragma unroll
    for (uint s = 0; s < ITEM_N / 4; ++s) {
      const uint row = top + r / 4 * ITEMS_Y * 4 + r % 4, col = left + s * ITEMS_X * 4;
      if (plain && row < block.rows && col < block.cols) {
        ((global float4*)c)[index_of(block, row, col) / 4] = sums[r][s];
      } else {
        put(c, out, row, col, sums[r][s].x);
        put(c, out, row, col + 1, sums[r][s].y);
        put(c, out, row, col + 2, sums[r][s].z);
        put(c, out, row, col + 3, sums[r][s].w);
      }
    }
  }
}
