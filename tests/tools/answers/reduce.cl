// A right answer that is written differently from the solution.
kernel void reduce(global const float* in, global float* sums, uint n, local float* shared) {
  if (get_local_id(0) != get_local_size(0) - 1) return;
  float total = 0;
  for (size_t j = 0; j < get_local_size(0); ++j)
    total += get_global_id(0) - j < n ? in[get_global_id(0) - j] : 0;
  sums[get_group_id(0)] = total;
}
