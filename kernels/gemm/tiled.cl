// A work-group copies a square of A and one of B into local memory, and each element copied is then
// used TILE times.
kernel __attribute__((reqd_work_group_size(TILE, TILE, 1))) void multiply(global const float* a,
                                                                          global const float* b,
                                                                          global float* c, uint m,
                                                                          uint k, uint n) {
  local float tile_a[TILE][TILE];
  local float tile_b[TILE][TILE];
  const uint x = get_local_id(0), col = get_global_id(0);
  const uint y = get_local_id(1), row = get_global_id(1);

  float sum = 0.0f;
  for (uint start = 0; start < k; start += TILE) {
    // Padding items cannot return early, since all must reach the barriers. They copy zeros.
    tile_a[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0.0f;
    tile_b[y][x] = col < n && start + y < k ? b[(start + y) * n + col] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);  // The tiles are whole.

#pragma unroll
    for (uint i = 0; i < TILE; ++i) sum += tile_a[y][i] * tile_b[i][x];
    barrier(CLK_LOCAL_MEM_FENCE);  // Nobody still reads them.
  }
  if (row < m && col < n) c[row * n + col] = sum;
}
