// Each work-item computes ITEM_M by ITEM_N elements of C, in registers. ITEM_M + ITEM_N reads of
// local memory then feed ITEM_M * ITEM_N multiplications.
#define ITEMS_X (TILE_N / ITEM_N)
#define ITEMS_Y (TILE_M / ITEM_M)

kernel __attribute__((reqd_work_group_size(ITEMS_X, ITEMS_Y, 1))) void multiply(
    global const float* a, global const float* b, global float* c, uint m, uint k, uint n) {
  local float tile_a[TILE_M][TILE_K];
  local float tile_b[TILE_K][TILE_N];
  const uint x = get_local_id(0), left = get_group_id(0) * TILE_N;
  const uint y = get_local_id(1), top = get_group_id(1) * TILE_M;

  // An array stays in registers only if every index into it is a constant: hence the unrolling.
  float sums[ITEM_M][ITEM_N] = {{0}};
  for (uint start = 0; start < k; start += TILE_K) {
    for (uint at = y * ITEMS_X + x; at < TILE_M * TILE_K; at += ITEMS_X * ITEMS_Y) {
      const uint row = top + at / TILE_K, i = start + at % TILE_K;
      tile_a[at / TILE_K][at % TILE_K] = row < m && i < k ? a[row * k + i] : 0.0f;
    }
    for (uint at = y * ITEMS_X + x; at < TILE_K * TILE_N; at += ITEMS_X * ITEMS_Y) {
      const uint i = start + at / TILE_N, col = left + at % TILE_N;
      tile_b[at / TILE_N][at % TILE_N] = i < k && col < n ? b[i * n + col] : 0.0f;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = 0; i < TILE_K; ++i) {
#pragma unroll
      for (uint r = 0; r < ITEM_M; ++r) {
#pragma unroll
        for (uint s = 0; s < ITEM_N; ++s) {
          sums[r][s] += tile_a[y + r * ITEMS_Y][i] * tile_b[i][x + s * ITEMS_X];
        }
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

#pragma unroll
  for (uint r = 0; r < ITEM_M; ++r) {
#pragma unroll
    for (uint s = 0; s < ITEM_N; ++s) {
      const uint row = top + y + r * ITEMS_Y, col = left + x + s * ITEMS_X;
      if (row < m && col < n) c[row * n + col] = sums[r][s];
    }
  }
}
