// For tensor_cores.cl: a tile in plain floats, where A or B has a number that does not split. A's
// panel still holds floats, and B is read from the matrix itself. An item computes four pairs of
// rows, as the panel pairs them, by FOURS runs of four columns.
#define FOURS (TILE_M * TILE_N / ITEMS / 32)
#define ITEMS_X (TILE_N / 4 / FOURS)
#define ITEMS_Y (TILE_M / 8)

typedef struct {
  float4 a[TILE_A];
  float4 b[16][TILE_N / 4 + 1];  // Padded, so that a column lies in many banks.
} PlainTiles;

INLINE void add_plain_terms(float4 sums[8][FOURS], local const PlainTiles* tiles, uint x, uint y) {
#pragma unroll
  for (uint i = 0; i < 16; i += 2) {
#pragma unroll
    for (uint r = 0; r < 4; ++r) {
      const float4 pair = tiles->a[(r * ITEMS_Y + y) / 8 * 64 + y % 8 * 4 + i / 8 * 32 + i % 8 / 2];
#pragma unroll
      for (uint s = 0; s < FOURS; ++s) {
        sums[2 * r][s] += pair.x * tiles->b[i][s * ITEMS_X + x];
        sums[2 * r + 1][s] += pair.z * tiles->b[i][s * ITEMS_X + x];
        sums[2 * r][s] += pair.y * tiles->b[i + 1][s * ITEMS_X + x];
        sums[2 * r + 1][s] += pair.w * tiles->b[i + 1][s * ITEMS_X + x];
      }
    }
  }
}

// Neighbouring items copy neighbouring elements, whichever way B lies.
INLINE void fetch_plain_b(local PlainTiles* tiles, global const float* b, Block of_b, bool along_k,
                          uint round) {
#pragma unroll
  for (uint copy = 0; copy < 16 * TILE_N / ITEMS; ++copy) {
    const uint at = copy * ITEMS + get_local_id(0);
    const uint i = along_k ? at % 16 : at / TILE_N, col = along_k ? at / 16 : at % TILE_N;
    const uint row = round * 16 + i;
    copy_soon((local float*)tiles->b[i] + col, b + index_of(of_b, row, col),
              row < of_b.rows && col < of_b.cols);
  }
}

INLINE void plain_tile(global const float4* a, global const float* b, Block of_b, bool along_k,
                       uint rounds, local PlainTiles tiles[2], global float* c, Output out) {
  const uint item = get_local_id(0), x = item % ITEMS_X, y = item / ITEMS_X;
  float4 sums[8][FOURS] = {{0}};
  // Each turn fetches one round's tiles, and meanwhile multiplies those of the round before.
  for (uint round = 0; round <= rounds; ++round) {
    local PlainTiles* coming = tiles + round % 2;
#pragma unroll
    for (uint at = 0; at < TILE_A && round < rounds; at += ITEMS)
      copy_16_bytes_soon(coming->a + at + item, a + round * TILE_A + at + item);
    fetch_plain_b(coming, b, of_b, along_k, round);
    if (round > 0) add_plain_terms(sums, tiles + (round - 1) % 2, x, y);
    await_all_copies();
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#pragma unroll
  for (uint r = 0; r < 8; ++r) {
    const uint row = (r / 2 * ITEMS_Y + y) / 8 * 16 + r % 2 * 8 + y % 8;
#pragma unroll
    for (uint s = 0; s < FOURS; ++s) {
      const uint col = (s * ITEMS_X + x) * 4;
      put(c, out, row, col, sums[r][s].x);
      put(c, out, row, col + 1, sums[r][s].y);
      put(c, out, row, col + 2, sums[r][s].z);
      put(c, out, row, col + 3, sums[r][s].w);
    }
  }
}

// With a call for each way that B can lie, the compiler knows which of its steps is 1.
INLINE void multiply_plainly(global const float4* a, global const float* b, Block of_b, uint rounds,
                             local PlainTiles tiles[2], global float* c, Output out) {
  if (of_b.step == 1) {
    plain_tile(a, b, of_b, false, rounds, tiles, c, out);
  } else {
    of_b.stride = 1;
    plain_tile(a, b, of_b, true, rounds, tiles, c, out);
  }
}
