// result = factor * x + y
kernel void saxpy(float factor, global const float* x, global const float* y, global float* result,
                  uint n) {
  const size_t i = get_global_id(0);
  if (i < n) result[i] = factor * x[i] + y[i];
}
