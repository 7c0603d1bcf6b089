// This does not compile, on purpose.
kernel void scale(global float* values, float factor) {
  const size_t i = get_global_id(0)
  values[i] *= factor;
}
