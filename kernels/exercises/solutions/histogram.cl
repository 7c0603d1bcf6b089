// Many items want the same counter, and no barrier can order items of different groups. An atomic
// makes the read and the write one step. On a GPU it is faster still to count in local memory
// first.

kernel void histogram(global const uchar* values, global uint* counts, uint n) {
  const size_t i = get_global_id(0);
  if (i >= n) return;
  atomic_inc(&counts[values[i]]);
}
