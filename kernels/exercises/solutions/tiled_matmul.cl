// Each element that a group copies is used TILE times. Zeros past the edges change no sum, so the
// inner loop needs no guard. The first barrier makes the tiles whole; the second keeps the next
// copy from overwriting what a slower item still reads.

#define TILE 8

kernel void tiled_matmul(global const float* a, global const float* b, global float* c, uint m,
                         uint k, uint n) {
  local float tile_a[TILE][TILE];
  local float tile_b[TILE][TILE];
  const uint x = get_local_id(0), col = get_global_id(0);
  const uint y = get_local_id(1), row = get_global_id(1);

  float sum = 0.0f;
  for (uint first = 0; first < k; first += TILE) {
    const uint across = first + x, down = first + y;
    tile_a[y][x] = row < m && across < k ? a[row * k + across] : 0.0f;
    tile_b[y][x] = col < n && down < k ? b[down * n + col] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);  // All have copied.
    for (uint i = 0; i < TILE; ++i) sum += tile_a[y][i] * tile_b[i][x];
    barrier(CLK_LOCAL_MEM_FENCE);  // All have read.
  }
  if (row < m && col < n) c[row * n + col] = sum;
}
