// Three ways to transpose an n by n matrix. Neighbouring items differ in x.

// One item for each element. It reads along a row, but writes down a column.
kernel void naive(global const float* in, global float* out, uint n) {
  const uint x = get_global_id(0), y = get_global_id(1);
  if (x < n && y < n) out[x * n + y] = in[y * n + x];
}

// In the other two, a group of TILE by ROWS items takes one square tile, ROWS rows at a time.
#ifndef TILE
#define TILE 32
#endif
#ifndef ROWS
#define ROWS 8
#endif
#define TILE_BY_ROWS __attribute__((reqd_work_group_size(TILE, ROWS, 1)))

// Reads along rows and writes along rows. The turn is made in local memory, in a tile whose rows
// start `pitch` floats apart.
void through_tile(global const float* in, global float* out, uint n, local float* tile,
                  uint pitch) {
  // Groups that are neighbours in dimension 0 go down `in`, and so along a row of `out`.
  const uint left = get_group_id(1) * TILE, top = get_group_id(0) * TILE, x = get_local_id(0);
#pragma unroll
  for (uint row = 0; row < TILE; row += ROWS) {
    const uint y = row + get_local_id(1);
    tile[y * pitch + x] = top + y < n && left + x < n ? in[(top + y) * n + left + x] : 0.0f;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint row = 0; row < TILE; row += ROWS) {
    const uint y = row + get_local_id(1);
    if (left + y < n && top + x < n) out[(left + y) * n + top + x] = tile[x * pitch + y];
  }
}

// A whole column of this tile lies in one bank.
kernel TILE_BY_ROWS void coalesced(global const float* in, global float* out, uint n) {
  local float tile[TILE * TILE];
  through_tile(in, out, n, tile, TILE);
}

// One unused float after each row moves the next row on by one bank.
kernel TILE_BY_ROWS void padded(global const float* in, global float* out, uint n) {
  local float tile[TILE * (TILE + 1)];
  through_tile(in, out, n, tile, TILE + 1);
}
