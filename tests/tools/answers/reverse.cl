// A right answer that is written differently from the solution.
kernel void reverse(global const float* in, global float* out, uint n, local float* block) {
  const size_t start = get_group_id(0) * get_local_size(0),
               length = min(get_local_size(0), n - start);
  event_t copied = async_work_group_copy(block, in + start, length, 0);
  wait_group_events(1, &copied);
  if (get_local_id(0) < length) out[start + length - 1 - get_local_id(0)] = block[get_local_id(0)];
}
