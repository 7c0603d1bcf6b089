// C = A B, where A is m by k and B is k by n, all row-major. One work-item for each element of C.
kernel void matmul(global const float* a, global const float* b, global float* c, uint m, uint k,
                   uint n) {
  const uint col = get_global_id(0);
  const uint row = get_global_id(1);
#ifndef NO_GUARD
  // The launch is rounded up to whole work-groups, so some items lie outside C.
  if (row >= m || col >= n) return;
#endif

  float sum = 0.0f;
  for (uint i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + col];
  c[row * n + col] = sum;
}
