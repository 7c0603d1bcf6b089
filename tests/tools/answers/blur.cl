// A right answer that is written differently from the solution.
kernel void blur(global const float* in, global float* out, uint rows, uint cols) {
  const uint x = get_global_id(0), y = get_global_id(1);
  if (x >= cols || y >= rows) return;
  const uint3 xs = (uint3)(x ? x - 1 : 0, x, min(x + 1, cols - 1));
  const uint ys[3] = {min(y + 1, rows - 1), y, y ? y - 1 : 0};
  float3 sums = 0;
  for (int j = 0; j < 3; ++j)
    sums += (float3)(in[ys[j] * cols + xs.x], in[ys[j] * cols + xs.y], in[ys[j] * cols + xs.z]);
  out[y * cols + x] = dot(sums, (float3)(1.0f / 9));
}
