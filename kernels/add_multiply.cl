// Two steps, the second of which needs the result of the first.
// Both are launched with exactly one work-item an element, so they need no guard.

kernel void add(global const float* a, global const float* b, global float* sum) {
  const size_t i = get_global_id(0);
  sum[i] = a[i] + b[i];
}

kernel void multiply(global const float* a, global const float* b, global float* product) {
  const size_t i = get_global_id(0);
  product[i] = a[i] * b[i];
}
