// For tensor_cores.cl: a tile in plain floats, where A or B has a number that does not split. A's
// panel still holds floats, and B is read from the matrix itself. An item computes four pairs of
// rows, as the panel pairs them, by FOURS times four columns, which lie ITEMS_X apart.
#define FOURS (TILE_M * TILE_N / ITEMS / 32)
#define ITEMS_X (TILE_N / 4 / FOURS)
#define ITEMS_Y (TILE_M / 8)
#define COPIES (16 * TILE_N / 4 / ITEMS)  // An item's float4s of B's tile.

typedef struct {
  float4 a[TILE_A];
  float4 b[16][TILE_N / 4];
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

// A warp copies eight columns of four terms, which suits B whichever way it lies.
INLINE uint2 place_of_copy(uint at) {
  const uint item = get_local_id(0);
  return (uint2)(at * ITEMS / 128 * 8 + item % 8, at * ITEMS / 8 % 16 + item / 8 % 16);
}

INLINE void multiply_plainly(global const float4* a, global const float* b, Block of_b, uint rounds,
                             local PlainTiles tiles[2], global float* c, Output out) {
  const uint item = get_local_id(0), x = item % ITEMS_X, y = item / ITEMS_X;
  float4 sums[8][FOURS] = {{0}};
  // Each turn fetches one round's tiles, and meanwhile multiplies those of the round before.
  for (uint round = 0; round <= rounds; ++round) {
    local PlainTiles* coming = tiles + round % 2;
#pragma unroll
    for (uint at = 0; at < TILE_A && round < rounds; at += ITEMS)
      copy_16_bytes_soon(coming->a + at + item, a + round * TILE_A + at + item);
    float4 fours[COPIES];
#pragma unroll
    for (uint at = 0; at < COPIES; ++at) {
      const uint2 place = place_of_copy(at);
      const uint i = round * 16 + place.y,
                 col = place.x / ITEMS_X * 4 * ITEMS_X + place.x % ITEMS_X;
      fours[at] =
          (float4)(element(b, of_b, i, col), element(b, of_b, i, col + ITEMS_X),
                   element(b, of_b, i, col + 2 * ITEMS_X), element(b, of_b, i, col + 3 * ITEMS_X));
    }
    if (round > 0) add_plain_terms(sums, tiles + (round - 1) % 2, x, y);
#pragma unroll
    for (uint at = 0; at < COPIES; ++at)
      coming->b[place_of_copy(at).y][place_of_copy(at).x] = fours[at];
    await_all_copies();
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#pragma unroll
  for (uint r = 0; r < 8; ++r) {
    const uint row = (r / 2 * ITEMS_Y + y) / 8 * 16 + r % 2 * 8 + y % 8;
#pragma unroll
    for (uint s = 0; s < FOURS; ++s) {
      put(c, out, row, (4 * s + 0) * ITEMS_X + x, sums[r][s].x);
      put(c, out, row, (4 * s + 1) * ITEMS_X + x, sums[r][s].y);
      put(c, out, row, (4 * s + 2) * ITEMS_X + x, sums[r][s].z);
      put(c, out, row, (4 * s + 3) * ITEMS_X + x, sums[r][s].w);
    }
  }
}
