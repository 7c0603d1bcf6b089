// The arithmetic of direct.cl: each item keeps ITEM_M by ITEM_N sums in registers.

typedef float4 Sums[ITEM_M][ITEM_N / 4];

INLINE void add_terms(Sums sums, local const float* tile_a, local const float* tile_b,
                      uint member) {
  Sums run = {{0}};  // Many short sums lose less to rounding than one long one.
#pragma unroll
  for (uint i = 0; i < SLICE_K; ++i) {
    local const float4* of_a = (local const float4*)(tile_a + i * PITCH_A) + member / ITEMS_X;
    local const float4* of_b = (local const float4*)(tile_b + i * PITCH_B) + member % ITEMS_X;
    Slice slice;
#pragma unroll
    for (uint r = 0; r < ITEM_M / 4; ++r) slice.a[r] = of_a[r * ITEMS_Y];
#pragma unroll
    for (uint s = 0; s < ITEM_N / 4; ++s) slice.b[s] = of_b[s * ITEMS_X];
    add_products(run, &slice);
  }
#pragma unroll
  for (uint r = 0; r < ITEM_M; ++r) {
#pragma unroll
    for (uint s = 0; s < ITEM_N / 4; ++s) sums[r][s] += run[r][s];
  }
}

INLINE void hand_over(Sums sums, local float* results, uint member) {
#pragma unroll
  for (uint r = 0; r < ITEM_M; ++r) {
    const uint row = (r / 4 * ITEMS_Y + member / ITEMS_X) * 4 + r % 4;
#pragma unroll
    for (uint s = 0; s < ITEM_N / 4; ++s)
      ((local float4*)(results + row * PITCH_B))[s * ITEMS_X + member % ITEMS_X] = sums[r][s];
  }
}
