// Both uses of a scan go the same way: count, scan the counts, and so learn each number's place.
#include "prefix_sum.cl"

bool is_kept(uint number) {
  return number % 3 == 0;
}

// There is one flag more than there are numbers. After the scan, that one holds how many are kept.
kernel void flag_kept(global const uint* numbers, uint count, global uint* flags) {
  const uint i = get_global_id(0);
  if (i <= count) flags[i] = i < count && is_kept(numbers[i]);
}

kernel void move_kept(global const uint* numbers, uint count, global const uint* places,
                      global uint* kept) {
  const uint i = get_global_id(0);
  if (i < count && is_kept(numbers[i])) kept[places[i]] = numbers[i];
}

// One pass of a radix sort orders the keys by one digit of four bits. A group takes a block of
// them.
#define DIGITS 16

// All the groups' counts of digit 0 come first, then those of digit 1, and so on. That is the order
// in which the keys must end up, so one scan turns each count into the place of its first key.
kernel void count_digits(global const uint* keys, uint count, uint shift, global uint* counts) {
  local uint histogram[DIGITS];
  const uint item = get_local_id(0), items = get_local_size(0), group = get_group_id(0);
  const uint first = group * items * PER_ITEM, end = min(first + items * PER_ITEM, count);
  for (uint digit = item; digit < DIGITS; digit += items) histogram[digit] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = first + item; i < end; i += items)
    atomic_inc(&histogram[(keys[i] >> shift) % DIGITS]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint digit = item; digit < DIGITS; digit += items)
    counts[digit * get_num_groups(0) + group] = histogram[digit];
}

// The group first sorts its block in local memory, by the same method in small: `table` has a count
// for each digit and each item. Keys with one digit then lie side by side, so the writes coalesce.
kernel void move_by_digit(global const uint* keys, uint count, uint shift,
                          global const uint* places, global uint* moved, local uint* shared,
                          local uint* sorted, local uint* table) {
  const uint item = get_local_id(0), items = get_local_size(0), group = get_group_id(0);
  const uint first = group * items * PER_ITEM, length = min(items * PER_ITEM, count - first);
  const uint run = item * PER_ITEM, run_end = min(run + PER_ITEM, length);

  // The table has one row to spare, which makes an item's run in its scan odd, as PER_ITEM is.
  for (uint digit = 0; digit <= DIGITS; ++digit) table[digit * items + item] = 0;
  for (uint i = run; i < run_end; ++i) ++table[(keys[first + i] >> shift) % DIGITS * items + item];
  scan_local(table, DIGITS + 1, shared);
  // An item moves its keys in their order, so those with the same digit stay in that order.
  for (uint i = run; i < run_end; ++i) {
    const uint key = keys[first + i];
    sorted[table[(key >> shift) % DIGITS * items + item]++] = key;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // Each ++ above has moved a count on to the end of its keys. So a digit starts where the last
  // item's keys of the digit before have ended.
  for (uint i = item; i < length; i += items) {
    const uint digit = (sorted[i] >> shift) % DIGITS;
    const uint start = digit == 0 ? 0 : table[digit * items - 1];
    moved[places[digit * get_num_groups(0) + group] + i - start] = sorted[i];
  }
}
