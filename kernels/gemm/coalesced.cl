// Dimension 0 runs along the columns. Neighbouring items read neighbouring elements of B, which a
// GPU fetches in one transaction, and the same element of A.
kernel void multiply(global const float* a, global const float* b, global float* c, uint m, uint k,
                     uint n) {
  const uint col = get_global_id(0);
  const uint row = get_global_id(1);
  if (row >= m || col >= n) return;

  float sum = 0.0f;
  for (uint i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + col];
  c[row * n + col] = sum;
}
