// After the round with a step of s, each place holds the sum of the 2s elements that end there
// (Hillis and Steele's scan). An item overwrites what another reads in the same round, so the reads
// and the writes each have a barrier before them.

kernel void prefix_sum(global const float* in, global float* out, uint n, local float* shared) {
  const uint i = get_global_id(0), item = get_local_id(0);
  shared[item] = i < n ? in[i] : 0.0f;

  for (uint step = 1; step < get_local_size(0); step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);  // All have written.
    const float to_the_left = item >= step ? shared[item - step] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);  // All have read.
    shared[item] += to_the_left;
  }
  if (i < n) out[i] = shared[item];
}
