// An item has two numbers: its global id, which includes the offset, and its place in the launch,
// which does not. The guard is about the launch, so it uses the place.

kernel void copy_window(global const float* in, global float* out, uint count) {
  const size_t i = get_global_id(0);
  const size_t place = i - get_global_offset(0);
  if (place >= count) return;
  out[place] = in[i];
}
