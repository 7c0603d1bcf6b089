// A sum of floats that gives the same bits on every run. Which numbers are added to which depends
// only on the count and the size of a group, which must be a power of two.

#ifndef PER_ITEM
#define PER_ITEM 64
#endif

// An item adds PER_ITEM numbers by itself, four at a time, and then the group folds its items'
// sums. Item 0 gets the result.
float sum_of_group(global const float* numbers, uint count, local float* shared) {
  const uint item = get_local_id(0), items = get_local_size(0), stretch = items * PER_ITEM / 4;
  const uint first = get_group_id(0) * stretch, end = min(first + stretch, count / 4);
  float4 sums = 0.0f;
  for (uint i = first + item; i < end; i += items) sums += ((global const float4*)numbers)[i];
  if (get_global_id(0) == 0) {
    for (uint i = count / 4 * 4; i < count; ++i) sums.x += numbers[i];  // The last few.
  }
  shared[item] = (sums.x + sums.y) + (sums.z + sums.w);

  for (uint half_left = items / 2; half_left > 0; half_left /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < half_left) shared[item] += shared[item + half_left];
  }
  return item == 0 ? shared[0] : 0.0f;
}

// Each group has a place of its own, so it does not matter which ends first.
kernel void sum_groups(global const float* numbers, uint count, local float* shared,
                       global float* sums) {
  const float sum = sum_of_group(numbers, count, shared);
  if (get_local_id(0) == 0) sums[get_group_id(0)] = sum;
}

// WRONG, on purpose, if you need the same answer twice. No update is lost, but the groups add to
// the total in the order in which they end. There is no atomic_add for floats, so each tries until
// no other has come between.
kernel void sum_by_atomics(global const float* numbers, uint count, local float* shared,
                           global uint* total) {
  const float sum = sum_of_group(numbers, count, shared);
  for (uint seen = 0, found = 1; get_local_id(0) == 0 && found != seen;) {
    seen = atomic_or(total, 0);  // It changes nothing, and so only reads.
    found = atomic_cmpxchg(total, seen, as_uint(as_float(seen) + sum));
  }
}
