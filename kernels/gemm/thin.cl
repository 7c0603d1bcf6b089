// For GPUs, where B has only TILE_N columns or fewer. Nothing of A is used twice, so tiles would
// not help, and all that counts is to keep many loads of A on their way. A team of TILE_K items
// shares the terms of ITEM_M rows. Dimension 1 counts the parts of k.
#include "block.h"

#define TEAM TILE_K
#define TEAMS (TILE_M / ITEM_M)
#define ITEMS (TEAM * TEAMS)
#define SUMS (ITEM_M * TILE_N)
#define AT_ONCE (LOADS / ITEM_M)  // Terms that an item loads before it uses any.

// Neighbouring items must read neighbouring addresses of A.
#define TO_NEXT_MEMBER (A_ALONG_K ? 1 : TEAMS)
#define TO_NEXT_TEAM (A_ALONG_K ? TEAM : 1)

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void multiply(
    global const float* restrict a, Block of_a, global const float* restrict b, Block of_b,
    global float* restrict c, Output out, uint part_length) {
  const uint item = get_local_id(0);
  const uint member = item / TO_NEXT_MEMBER % TEAM, team = item / TO_NEXT_TEAM % TEAMS;
  const uint top = get_group_id(0) * TILE_M;
  const uint first = get_group_id(1) * part_length, end = min(first + part_length, of_a.cols);
  const uint step = A_ALONG_K ? 1 : of_a.step;  // The same, but now the compiler knows it.

  // Rows and columns past the edge repeat the last one. Their results are never written.
  global const float *rows[ITEM_M], *cols[TILE_N];
#pragma unroll
  for (uint r = 0; r < ITEM_M; ++r)
    rows[r] = a + index_of(of_a, min(top + team + r * TEAMS, of_a.rows - 1), 0);
#pragma unroll
  for (uint s = 0; s < TILE_N; ++s) cols[s] = b + index_of(of_b, 0, min(s, of_b.cols - 1));

  float sums[SUMS] = {0};
  for (uint start = first + member; start < end; start += AT_ONCE * TEAM) {
    float from_a[AT_ONCE][ITEM_M], from_b[AT_ONCE][TILE_N];
#pragma unroll
    for (uint j = 0; j < AT_ONCE; ++j) {
      const size_t i = (size_t)start + j * TEAM;
      const bool inside = start + j * TEAM < end;
#pragma unroll
      for (uint r = 0; r < ITEM_M; ++r) from_a[j][r] = inside ? rows[r][i * step] : 0.0f;
#pragma unroll
      for (uint s = 0; s < TILE_N; ++s) from_b[j][s] = inside ? cols[s][i * of_b.stride] : 0.0f;
    }
#pragma unroll
    for (uint j = 0; j < AT_ONCE; ++j) {
#pragma unroll
      for (uint at = 0; at < SUMS; ++at)
        sums[at] += from_a[j][at / TILE_N] * from_b[j][at % TILE_N];
    }
  }

  // Each team adds up its members' sums, as in lesson 9.
  local float shares[SUMS][ITEMS];
#pragma unroll
  for (uint at = 0; at < SUMS; ++at) shares[at][item] = sums[at];
  for (uint active = TEAM / 2; active > 0; active /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (member >= active) continue;
#pragma unroll
    for (uint at = 0; at < SUMS; ++at)
      shares[at][item] += shares[at][item + active * TO_NEXT_MEMBER];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint at = member; at < SUMS; at += TEAM) {
    put(c, for_part(out, get_group_id(1)), top + team + at / TILE_N * TEAMS, at % TILE_N,
        shares[at][team * TO_NEXT_TEAM]);
  }
}
