// This compiles, and is wrong: only the log says so.
kernel void halve(global float* values) {
  const int factor = 0.5f;
  values[get_global_id(0)] *= factor;
}
