// A right answer that is written differently from the solution.
kernel void copy_window(global const float* in, global float* out, uint count) {
  const size_t j = get_group_id(0) * get_local_size(0) + get_local_id(0);
  if (j < count) out[j] = in[j + get_global_offset(0)];
}
