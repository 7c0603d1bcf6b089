// A right answer that is written differently from the solution.
#define TILE 8

kernel void tiled_matmul(global const float* a, global const float* b, global float* c, uint m,
                         uint k, uint n) {
  local float tiles[2 * TILE * TILE];
  const uint x = get_local_id(0), y = get_local_id(1);
  const uint col = min((uint)get_global_id(0), n - 1), row = min((uint)get_global_id(1), m - 1);
  float total = 0;
  for (uint at = 0; at < k; at += TILE) {
    barrier(CLK_LOCAL_MEM_FENCE);
    tiles[x * TILE + y] = a[row * k + min(at + x, k - 1)];
    tiles[(TILE + y) * TILE + x] = b[min(at + y, k - 1) * n + col];
    barrier(CLK_LOCAL_MEM_FENCE);
    float part = 0;
    for (uint i = 0; i < min((uint)TILE, k - at); ++i)
      part += tiles[i * TILE + y] * tiles[(TILE + i) * TILE + x];
    total += part;
  }
  if (get_global_id(0) < n && get_global_id(1) < m) c[row * n + col] = total;
}
