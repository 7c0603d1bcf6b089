// A right answer that is written differently from the solution.
kernel void life(global const float* now, global float* next, uint rows, uint cols) {
  local int cells[100];
  const int x = get_global_id(0), y = get_global_id(1), lx = get_local_id(0), ly = get_local_id(1);
  for (int dy = 0; ly + dy < 10; dy += 8) {
    for (int dx = 0; lx + dx < 10; dx += 8)
      cells[(ly + dy) * 10 + lx + dx] =
          now[(y + dy + rows - 1) % rows * cols + (x + dx + cols - 1) % cols];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  local int* c = cells + ly * 10 + lx;
  const int around = c[0] + c[1] + c[2] + c[10] + c[12] + c[20] + c[21] + c[22];
  if (x < cols && y < rows) next[y * cols + x] = (around | c[11]) == 3;
}
