// Copies A and B into panels, so that each tile is one aligned run of memory, with no edges.
// A panel of A is TILE_M rows, stored column after column; one of B is TILE_N columns, row after
// row.
#include "block.h"

// An item copies 8 elements of one row. Neighbouring items write neighbouring addresses.
kernel void pack_a(global const float* restrict a, Block block, global float* restrict panels,
                   uint depth) {
  const uint row = get_global_id(0), first = get_global_id(1) * 8;
  if (first >= depth) return;
  global float* to = panels + ((row / TILE_M * depth + first) * TILE_M + row % TILE_M);
  float values[8];
#pragma unroll
  for (uint i = 0; i < 8; ++i) values[i] = element(a, block, row, first + i);
#pragma unroll
  for (uint i = 0; i < 8; ++i) to[i * TILE_M] = values[i];
}

// An item copies 8 elements of one column.
kernel void pack_b(global const float* restrict b, Block block, global float* restrict panels,
                   uint depth) {
  const uint col = get_global_id(0), first = get_global_id(1) * 8;
  global float* to = panels + ((col / TILE_N * depth + first) * TILE_N + col % TILE_N);
  float values[8];
#pragma unroll
  for (uint i = 0; i < 8; ++i) values[i] = element(b, block, first + i, col);
#pragma unroll
  for (uint i = 0; i < 8; ++i) to[i * TILE_N] = values[i];
}
