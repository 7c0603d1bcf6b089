// Takes each value `steps` steps along a random number generator. The device must do every step,
// yet the host can check the result in one, since the steps add up to one multiply and one add.
kernel void scramble(global uint* values, uint count, uint steps, uint factor, uint increment) {
  const size_t i = get_global_id(0);
  if (i >= count) return;
  uint value = values[i];
  for (uint step = 0; step < steps; ++step) value = value * factor + increment;
  values[i] = value;
}
