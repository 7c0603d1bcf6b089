// Each work-group adds up twice as many numbers as it has items, and writes one sum.

// Returns the group's sum, to item 0.
uint sum_in_group(global const uint* numbers, uint count, local uint* shared) {
  const uint item = get_local_id(0), items = get_local_size(0);
  const size_t first = 2 * get_group_id(0) * items + item;
  shared[item] =
      (first < count ? numbers[first] : 0) + (first + items < count ? numbers[first + items] : 0);

  // Fold the upper half onto the lower. With an odd number left, the middle one sits a round out.
  for (uint left = items; left > 1; left = (left + 1) / 2) {
#ifndef NO_BARRIER
    barrier(CLK_LOCAL_MEM_FENCE);  // Outside the `if`: every item of the group must reach it.
#endif
    const uint partner = item + (left + 1) / 2;
    if (partner < left) shared[item] += shared[partner];
  }
  return item == 0 ? shared[0] : 0;
}

kernel void sum(global const uint* numbers, uint count, local uint* shared, global uint* sums) {
  const uint total = sum_in_group(numbers, count, shared);
  if (get_local_id(0) == 0) sums[get_group_id(0)] = total;
}

// WRONG, on purpose. It tries to finish in one launch, but a barrier holds back its own group only.
kernel void sum_across_groups(global const uint* numbers, uint count, local uint* shared,
                              global uint* sums) {
  const uint total = sum_in_group(numbers, count, shared);
  if (get_local_id(0) == 0) sums[get_group_id(0)] = total;
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (get_global_id(0) != 0) return;
  for (uint group = 1; group < get_num_groups(0); ++group) sums[0] += sums[group];
}
