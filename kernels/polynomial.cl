// y = 1 + x/2 + (x/2)^2 + ..., to TERMS terms. The host sets TERMS, and so the work an element.
kernel void polynomial(global const float* x, global float* y) {
  const size_t i = get_global_id(0);
  const float half_x = 0.5f * x[i];
  float sum = 1.0f;
#pragma unroll  // Tells the compiler to write the loop out in full.
  for (int term = 1; term < TERMS; ++term) sum = sum * half_x + 1.0f;
  y[i] = sum;
}
