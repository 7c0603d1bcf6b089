// Copies A and B into thin panels, in exactly the order that a tile's loop will read them.
// A panel of A is TILE_M rows, stored column after column; one of B is TILE_N columns, row after
// row.
#include "block.h"

// An item copies one panel.
kernel void pack_a(global const float* restrict a, Block block, global float* restrict panels,
                   uint depth) {
  const uint top = get_global_id(0) * TILE_M;
  global float* to = panels + top * depth;

  // Rows past the edge repeat the last one. Their results are never written.
  global const float* rows[TILE_M];
#pragma unroll
  for (uint r = 0; r < TILE_M; ++r)
    rows[r] = a + (block.start + min(top + r, block.rows - 1) * block.stride);
  for (size_t i = 0; i < depth; ++i) {
#pragma unroll
    for (uint r = 0; r < TILE_M; ++r) to[i * TILE_M + r] = rows[r][i];
  }
}

// An item copies 8 rows of B, a piece into each panel.
kernel void pack_b(global const float* restrict b, Block block, global float* restrict panels,
                   uint depth) {
  const uint first = get_global_id(1) * 8, end = min(first + 8, depth);
  for (uint left = 0; left < block.cols; left += TILE_N) {
    for (uint i = first; i < end; ++i) {
      global const float* from = b + (block.start + i * block.stride + left);
      global float* to = panels + (left * depth + i * TILE_N);
      if (left + TILE_N <= block.cols) {
#pragma unroll
        for (uint s = 0; s < TILE_N / 4; ++s) vstore4(vload4(s, from), s, to);
      } else {
        for (uint s = 0; s < TILE_N; ++s) to[s] = element(b, block, i, left + s);
      }
    }
  }
}
