// One work-item for each element of C, with dimension 0 along the rows. Neighbouring items then
// read addresses a whole row apart, and each read is a memory transaction of its own.
kernel void multiply(global const float* a, global const float* b, global float* c, uint m, uint k,
                     uint n) {
  const uint row = get_global_id(0);
  const uint col = get_global_id(1);
  if (row >= m || col >= n) return;

  float sum = 0.0f;
  for (uint i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + col];
  c[row * n + col] = sum;
}
