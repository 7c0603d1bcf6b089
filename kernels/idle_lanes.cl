// Two kernels that give the right result, but can be launched so that much of a GPU stands idle.

// A copy that needs one float4 of local memory an item. The host may claim far more for it.
kernel void copy_through_local(global float4* out, global const float4* in, local float4* claimed) {
  claimed[get_local_id(0)] = in[get_global_id(0)];
  out[get_global_id(0)] = claimed[get_local_id(0)];
}

// `run` neighbouring items take one branch, the next `run` the other, and so on.
kernel void branch(global float* out, uint run, uint steps) {
  const uint i = get_global_id(0);
  uint value = i % 251;
  if (i / run % 2 == 0) {
    for (uint step = 0; step < steps; ++step) value = (value ^ value >> 7) * 5 + 1;
  } else {
    for (uint step = 0; step < steps; ++step) value = (value ^ value << 9) * 3 + step;
  }
  out[i] = value >> 8;
}
