// A right answer that is written differently from the solution.
__kernel void vector_add(__global float* restrict x, __global const float* y, __global float* sum,
                         const unsigned int count) {
  for (size_t i = get_global_id(0); i < count; i += get_global_size(0))
    sum[i] = fma(1.0f, y[i], x[i]);
}
