// The loop of tensor_cores.cl, in which each warp multiplies its own patches.
typedef struct {
  uint4 b[STAGES][TILE_B];
} SplitTiles;

INLINE void fetch(local SplitTiles* tiles, global const uint4* b, uint round, uint rounds) {
  if (round < rounds) {
    local uint4* to = tiles->b[round % STAGES] + get_local_id(0);
    b += round * TILE_B + get_local_id(0);
#pragma unroll
    for (uint at = 0; at < TILE_B; at += ITEMS) copy_16_bytes_soon(to + at, b + at);
  }
  end_round();
}

// Each lane names one row of the patch's four blocks, and gets its own share of all four.
INLINE uint4 read_cols(local const uint4* row) {
  uint x, y, z, w;
  __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                   : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
                   : "r"(local_address(row)));
  return (uint4)(x, y, z, w);
}

// `a` is the lane's place in A's panel, and `left` the warp's first column in B's.
INLINE void add_rounds(Sums sums, global const float4* a, global const uint4* b, uint left,
                       uint rounds, local SplitTiles* tiles) {
  float8 next[PATCHES_Y];
#pragma unroll
  for (uint r = 0; r < PATCHES_Y; ++r) next[r] = read_rows(a, 0, r);
  for (uint round = 0; round < STAGES - 1; ++round) fetch(tiles, b, round, rounds);

#pragma unroll 1
  for (uint round = 0; round < rounds; ++round) {
    Parts rows[PATCHES_Y];
#pragma unroll
    for (uint r = 0; r < PATCHES_Y; ++r) {
      rows[r] = split(next[r]);
      next[r] = read_rows(a, min(round + 1, rounds - 1), r);
    }
    await_oldest_round();
    barrier(CLK_LOCAL_MEM_FENCE);  // This round's tile is whole, and the last round's is free.
    fetch(tiles, b, round + STAGES - 1, rounds);
#pragma unroll
    for (uint s = 0; s < PATCHES_X; ++s) {
      local const uint4* row = tiles->b[round % STAGES] + left * 2 + s * 32 + get_local_id(0) % 32;
      const Parts cols = {read_cols(row), read_cols(row + PART_B), read_cols(row + 2 * PART_B)};
#pragma unroll
      for (uint r = 0; r < PATCHES_Y; ++r) sums[r][s] += product(rows[r], cols);
    }
  }
}
