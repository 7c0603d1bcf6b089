// A right answer that is written differently from the solution.
kernel void row_sums(global const float* in, global float* sums, uint rows, uint cols) {
  const size_t row = get_global_id(0);
  float large = 0, tiny = 0;
  for (uint col = 0; row < rows && col < cols; ++col) {
    const float x = in[row * cols + col];
    large += x > 1 ? x : 0;
    tiny += x > 1 ? 0 : x;
  }
  if (row < rows) sums[row] = large + tiny;
}
