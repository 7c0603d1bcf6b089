// A right answer that is written differently from the solution.
kernel void split(global const float* in, global float* out, uint n, local float* shared) {
  if (get_local_id(0) != 0) return;
  const uint start = get_global_id(0), end = min(start + (uint)get_local_size(0), n);
  uint place = start;
  for (int pass = 0; pass < 2; ++pass) {
    for (uint i = start; i < end; ++i) {
      if ((in[i] >= 0) == pass) out[place++] = in[i];
    }
  }
}
