// For CPUs. A work-group is one item, on one core, with no local memory and no barriers. The item
// computes a small tile of C from two packed panels, each of which it reads from start to end.
#include "cpu_panels.h"

kernel void multiply(global const float* a, global const float* b, uint depth, global float* c,
                     Output out) {
  const uint top = get_global_id(0) * TILE_M;
  const uint left = get_global_id(1) * TILE_N;
  a += top * depth;
  b += left * depth;

  float sums[TILE_M][TILE_N] = {{0}};
  for (uint i = 0; i < depth; ++i, a += TILE_M, b += TILE_N) {
#pragma unroll
    for (uint r = 0; r < TILE_M; ++r) {
#pragma unroll
      for (uint s = 0; s < TILE_N; ++s) sums[r][s] += a[r] * b[s];
    }
  }
  for (uint r = 0; r < TILE_M; ++r) {
    for (uint s = 0; s < TILE_N; ++s) put(c, out, top + r, left + s, sums[r][s]);
  }
}
