// Copies A and B into the order in which tensor cores take them. A panel is TILE_M rows of A, or
// TILE_N columns of B. For each 16 steps of k, it has those 16 values of each row or column in
// turn.
#include "block.h"

// Four neighbouring items copy the 16 values of one row.
kernel void pack_a(global const float* restrict a, Block block, global float4* restrict panels,
                   uint depth) {
  const uint row = get_global_id(0) / 4, quarter = get_global_id(0) % 4, step = get_global_id(1);
  const uint i = step * 16 + quarter * 4;
  panels[((row / TILE_M * (depth / 16) + step) * TILE_M + row % TILE_M) * 4 + quarter] =
      (float4)(element(a, block, row, i), element(a, block, row, i + 1),
               element(a, block, row, i + 2), element(a, block, row, i + 3));
}

kernel void pack_b(global const float* restrict b, Block block, global float4* restrict panels,
                   uint depth) {
  const uint col = get_global_id(0) / 4, quarter = get_global_id(0) % 4, step = get_global_id(1);
  const uint i = step * 16 + quarter * 4;
  panels[((col / TILE_N * (depth / 16) + step) * TILE_N + col % TILE_N) * 4 + quarter] =
      (float4)(element(b, block, i, col), element(b, block, i + 1, col),
               element(b, block, i + 2, col), element(b, block, i + 3, col));
}
