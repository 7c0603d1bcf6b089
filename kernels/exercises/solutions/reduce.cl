// A tree adds L numbers in about log2(L) rounds. Padding items bring a 0, so the rounds need no
// special case. Rounding the half up makes it work for any local size.

kernel void reduce(global const float* in, global float* sums, uint n, local float* shared) {
  const uint i = get_global_id(0), item = get_local_id(0);
  shared[item] = i < n ? in[i] : 0.0f;

  for (uint left = get_local_size(0); left > 1; left = (left + 1) / 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint partner = item + (left + 1) / 2;
    if (partner < left) shared[item] += shared[partner];
  }
  if (item == 0) sums[get_group_id(0)] = shared[0];
}
