// The 64 items share out the 100 cells of the tile and its halo, so corners need no special case.
// Adding the size before the % keeps a coordinate of -1 from wrapping around at 2^32 instead.

#define TILE 8
#define WIDE (TILE + 2)

kernel void life(global const float* now, global float* next, uint rows, uint cols) {
  local float tile[WIDE][WIDE];
  const uint x = get_local_id(0), col = get_global_id(0), left = col - x;
  const uint y = get_local_id(1), row = get_global_id(1), top = row - y;
  for (uint i = y * TILE + x; i < WIDE * WIDE; i += TILE * TILE) {
    const uint from_row = (top + i / WIDE + rows - 1) % rows;
    const uint from_col = (left + i % WIDE + cols - 1) % cols;
    tile[i / WIDE][i % WIDE] = now[from_row * cols + from_col];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (row >= rows || col >= cols) return;

  const float self = tile[y + 1][x + 1];
  float neighbours = -self;
  for (uint i = 0; i < 9; ++i) neighbours += tile[y + i / 3][x + i % 3];
  next[row * cols + col] = neighbours == 3 || (neighbours == 2 && self == 1);
}
