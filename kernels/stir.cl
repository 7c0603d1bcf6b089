// Stirs the bits of each value. The host sets ROUNDS with -D, so one source gives many programs.
// stir.spv is this file as SPIR-V: after an edit, make it again as lesson 19 says.
kernel void stir(global uint* values) {
  const size_t i = get_global_id(0);
  uint value = values[i];
  for (uint turn = 0; turn < ROUNDS; ++turn) value = (value ^ (value >> 15)) * 0x2C1B3C6Du + turn;
  values[i] = value;
}
