// A prefix sum: each number is replaced by the sum of all before it. Sums wrap around at 2^32.

// The numbers that an item takes. It is odd, so that the items' runs start in different banks.
#ifndef PER_ITEM
#define PER_ITEM 9
#endif

// Each item gives a value, and gets the sum of those of the items before it. After the round with a
// step of s, a place holds the sum of the 2s values that end there.
uint scan_in_group(uint value, local uint* shared) {
  const uint item = get_local_id(0);
  shared[item] = value;
  for (uint step = 1; step < get_local_size(0); step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);  // All have written.
    const uint to_the_left = item >= step ? shared[item - step] : 0;
#ifndef ONE_BARRIER
    barrier(CLK_LOCAL_MEM_FENCE);  // All have read.
#endif
    shared[item] += to_the_left;
  }
  return shared[item] - value;
}

// Scans an array in local memory that has `each` numbers for each item. An item adds up its own run
// of them, so that only the runs' sums go through the rounds. The last item gets the sum of all.
uint scan_local(local uint* numbers, uint each, local uint* shared) {
  local uint* run = numbers + get_local_id(0) * each;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint sum = 0;
  for (uint i = 0; i < each; ++i) sum += run[i];
  uint before = scan_in_group(sum, shared);
  for (uint i = 0; i < each; ++i) {
    const uint number = run[i];
    run[i] = before;
    before += number;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return before;
}

// Scans the nth block of the numbers in place, as if it were the first. A block has PER_ITEM
// numbers for each item of the group, and `shared` has room for one more each.
uint scan_block(global uint* numbers, uint count, uint n, local uint* shared) {
  const uint item = get_local_id(0), items = get_local_size(0), first = n * items * PER_ITEM;
  local uint* block = shared + items;
  for (uint i = item; i < items * PER_ITEM; i += items)
    block[i] = first + i < count ? numbers[first + i] : 0;
  const uint sum = scan_local(block, PER_ITEM, shared);
  for (uint i = item; i < items * PER_ITEM && first + i < count; i += items)
    numbers[first + i] = block[i];
  return sum;
}

kernel void scan_blocks(global uint* numbers, uint count, global uint* sums, local uint* shared) {
  const uint sum = scan_block(numbers, count, get_group_id(0), shared);
  if (get_local_id(0) == get_local_size(0) - 1) sums[get_group_id(0)] = sum;
}

void add_to_block(global uint* numbers, uint count, uint n, uint amount) {
  const uint items = get_local_size(0), end = min((n + 1) * items * PER_ITEM, count);
  for (uint i = n * items * PER_ITEM + get_local_id(0); i < end; i += items) numbers[i] += amount;
}

// By now the blocks' sums have been scanned too, so each is the sum of all earlier blocks.
kernel void add_earlier_blocks(global uint* numbers, uint count, global const uint* sums) {
  add_to_block(numbers, count, get_group_id(0), sums[get_group_id(0)]);
}

// WRONG, on purpose. It tries to finish in one launch: each group waits for the total of the block
// before its own. chain[0] counts the blocks that are done, chain[1] is their total, and chain[2]
// counts the groups that gave up. Without that way out, the launch might never end.
kernel void scan_by_waiting(global uint* numbers, uint count, global uint* chain,
                            local uint* shared) {
  // A device may start its groups in any order. This is as if it began with the last.
  const uint n = get_num_groups(0) - 1 - get_group_id(0);
  const uint sum = scan_block(numbers, count, n, shared);
  if (get_local_id(0) == get_local_size(0) - 1) {
    uint patience = 50000;
    // An atomic that changes nothing is a read that sees other groups' writes.
    while (atomic_or(&chain[0], 0) < n && atomic_or(&chain[2], 0) == 0 && patience > 0) --patience;
    if (atomic_or(&chain[0], 0) < n) atomic_inc(&chain[2]);
    shared[0] = atomic_add(&chain[1], sum);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    atomic_inc(&chain[0]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  add_to_block(numbers, count, n, shared[0]);
}
