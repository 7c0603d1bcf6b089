// A right answer that is written differently from the solution.
kernel void matmul(global const float* a, global const float* b, global float* c, uint m, uint k,
                   uint n) {
  const size_t x = get_global_id(0), y = get_global_id(1);
  if (x < n && y < m) {
    float parts[2] = {0, 0};
    for (int i = k - 1; i >= 0; --i) parts[i & 1] = mad(a[y * k + i], b[i * n + x], parts[i & 1]);
    c[y * n + x] = parts[1] + parts[0];
  }
}
