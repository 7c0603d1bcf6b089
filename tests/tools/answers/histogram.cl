// A right answer that is written differently from the solution.
kernel void histogram(global const uchar* values, global uint* counts, uint n) {
  local uint mine[256];
  for (uint v = get_local_id(0); v < 256; v += get_local_size(0)) mine[v] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_global_id(0) < n) atomic_add(mine + values[get_global_id(0)], 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint v = get_local_id(0); v < 256; v += get_local_size(0)) atomic_add(counts + v, mine[v]);
}
