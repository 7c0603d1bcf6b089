// An item reads what another wrote, so a barrier stands between the two steps. Every item must
// reach it, so the guard is two conditions and not an early return.

kernel void reverse(global const float* in, global float* out, uint n, local float* block) {
  const uint i = get_global_id(0), item = get_local_id(0);
  const uint length = min((uint)get_local_size(0), n - (i - item));

  if (i < n) block[item] = in[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (i < n) out[i] = block[length - 1 - item];
}
