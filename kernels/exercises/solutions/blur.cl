// There are two kinds of edge. The guard stops items that have no pixel. Clamping serves items
// whose pixel has no neighbour, and needs signed numbers, since the row above the first is -1.

kernel void blur(global const float* in, global float* out, uint rows, uint cols) {
  const int col = get_global_id(0);
  const int row = get_global_id(1);
  if (row >= rows || col >= cols) return;

  float sum = 0.0f;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      const int y = clamp(row + dy, 0, (int)rows - 1);
      const int x = clamp(col + dx, 0, (int)cols - 1);
      sum += in[y * cols + x];
    }
  }
  out[row * cols + col] = sum / 9.0f;
}
