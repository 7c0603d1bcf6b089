// A right answer that is written differently from the solution.
kernel void prefix_sum(global const float* in, global float* out, uint n, local float* shared) {
  if (get_global_id(0) >= n) return;
  float total = 0;
  for (size_t back = 0; back <= get_local_id(0); ++back) total += in[get_global_id(0) - back];
  out[get_global_id(0)] = total;
}
