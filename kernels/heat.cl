// One step of time on a plate. Each cell moves towards the mean of its four neighbours, and the
// cells of the border keep their temperature.

float warmed(float here, float left, float right, float above, float below, float rate) {
  return here + rate * (left + right + above + below - 4.0f * here);
}

bool is_inner(int x, int y, int width, int height) {
  return x > 0 && y > 0 && x < width - 1 && y < height - 1;
}

// One item for each cell. It reads its neighbours straight from global memory.
kernel void plain(global const float* now, global float* next, int width, int height, float rate) {
  const int x = get_global_id(0), y = get_global_id(1), i = y * width + x;
  if (x >= width || y >= height) return;
  next[i] = is_inner(x, y, width, height)
                ? warmed(now[i], now[i - 1], now[i + 1], now[i - width], now[i + width], rate)
                : now[i];
}

// A cell beyond the plate counts as the nearest one on it.
float cell(global const float* now, int x, int y, int width, int height) {
  return now[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
}

// The group first copies its cells to a tile in local memory. The items at its edge also fetch the
// halo: the ring of cells that belong to the groups around.
kernel void tiled(global const float* now, global float* next, int width, int height, float rate,
                  local float* tile) {
  const int x = get_global_id(0), y = get_global_id(1);
  const int across = get_local_id(0), down = get_local_id(1), pitch = get_local_size(0) + 2;
  const int t = (down + 1) * pitch + across + 1;
#ifdef NO_HALO
  const int reach = 0;  // WRONG, on purpose: the tile's own edge stands in for the halo.
#else
  const int reach = 1;
#endif
  tile[t] = cell(now, x, y, width, height);
  if (across == 0) tile[t - 1] = cell(now, x - reach, y, width, height);
  if (across == get_local_size(0) - 1) tile[t + 1] = cell(now, x + reach, y, width, height);
  if (down == 0) tile[t - pitch] = cell(now, x, y - reach, width, height);
  if (down == get_local_size(1) - 1) tile[t + pitch] = cell(now, x, y + reach, width, height);
  barrier(CLK_LOCAL_MEM_FENCE);

  if (x >= width || y >= height) return;
  next[y * width + x] =
      is_inner(x, y, width, height)
          ? warmed(tile[t], tile[t - 1], tile[t + 1], tile[t - pitch], tile[t + pitch], rate)
          : tile[t];
}

#ifndef ROWS
#define ROWS 4
#endif

// One item for ROWS cells of a column. It asks for them all before it uses any, which keeps more
// reads on their way at once.
kernel void columns(global const float* now, global float* next, int width, int height,
                    float rate) {
  const int x = get_global_id(0), top = get_global_id(1) * ROWS;
  if (x >= width) return;
  float column[ROWS + 2];
#pragma unroll
  for (int row = 0; row < ROWS + 2; ++row) column[row] = cell(now, x, top + row - 1, width, height);
#pragma unroll
  for (int row = 1; row <= ROWS; ++row) {
    const int y = top + row - 1, i = y * width + x;
    if (y >= height) return;
    next[i] = is_inner(x, y, width, height) ? warmed(column[row], now[i - 1], now[i + 1],
                                                     column[row - 1], column[row + 1], rate)
                                            : column[row];
  }
}
