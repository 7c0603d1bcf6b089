// A scan of the flags tells each item how many negative elements come before it, and its last place
// how many there are in all. The other elements before an item are the rest, so one scan serves
// both.

kernel void split(global const float* in, global float* out, uint n, local float* shared) {
  const uint i = get_global_id(0), item = get_local_id(0), start = i - item;
  const bool is_negative = i < n && in[i] < 0;
  shared[item] = is_negative;
  for (uint step = 1; step < get_local_size(0); step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);  // All have written.
    const float to_the_left = item >= step ? shared[item - step] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);  // All have read.
    shared[item] += to_the_left;
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // The total is there.

  const uint before = shared[item] - is_negative, total = shared[get_local_size(0) - 1];
  const uint place = is_negative ? before : total + item - before;
  if (i < n) out[start + place] = in[i];
}
