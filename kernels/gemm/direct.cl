// For GPUs, where packing would cost more than it saves: the tiles come straight from A and B.
// Dimension 1 counts the parts of k. A group is also SLICES teams of items, which share the terms
// of each round, so that a small tile still has work for many items.
#include "gpu_tile.h"

#define PAD 4  // After each row in local memory, so that a column falls into different banks.
#define PITCH_A (TILE_M + PAD)
#define PITCH_B (TILE_N + PAD)
#define SLICE_K (TILE_K / SLICES)
#define ITEMS (TEAM * SLICES)
#define RESULTS (TILE_M * PITCH_B)  // The floats of one team's sums.

#include "direct_fetch.h"
#include "direct_registers.h"
#include "direct_write.h"

#define STAGE (TILE_K * (PITCH_A + PITCH_B))  // The floats of one round: A's tile, then B's.
#define FLOATS (STAGES * STAGE > SLICES * RESULTS ? STAGES * STAGE : SLICES * RESULTS)

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void multiply(
    global const float* restrict a, Block of_a, global const float* restrict b, Block of_b,
    global float* restrict c, Output out, uint part_length) {
  local float4 aligned[FLOATS / 4];
  local float* memory = (local float*)aligned;
  const uint item = get_local_id(0), slice = SLICES > 1 ? item / TEAM : 0, member = item % TEAM;
  const uint tile = get_group_id(0), across = (of_b.cols + TILE_N - 1) / TILE_N;
  const uint top = tile / across * TILE_M, left = tile % across * TILE_N;
  const uint first = get_group_id(1) * part_length, end = min(first + part_length, of_a.cols);
  const Source from_a = source(a, of_a, top, TILE_M, A_ALONG_K);
  const Source from_b = source(b, transposed(of_b), left, TILE_N, B_ALONG_K);

  // The tiles are fetched STAGES - 1 rounds before they are used.
  uint next = first;
  for (uint stage = 0; stage < STAGES - 1; ++stage, next += TILE_K)
    fetch_round(memory + stage * STAGE, from_a, from_b, next, end);

  Sums sums = {{0}};
  for (uint start = first, now = 0, spare = STAGES - 1; start < end; start += TILE_K) {
    await_oldest_round();
    barrier(CLK_LOCAL_MEM_FENCE);  // This round's tiles are whole, and the last round's are free.
    fetch_round(memory + spare * STAGE, from_a, from_b, next, end);
    local const float* tile_a = memory + now * STAGE;
    local const float* tile_b = tile_a + TILE_K * PITCH_A;
    add_terms(sums, tile_a + slice * SLICE_K * PITCH_A, tile_b + slice * SLICE_K * PITCH_B, member);
    next += TILE_K;
    spare = now;
    now = now + 1 == STAGES ? 0 : now + 1;
  }

  // The sums change hands in local memory, so that neighbouring items write neighbouring elements.
  barrier(CLK_LOCAL_MEM_FENCE);
  hand_over(sums, memory + slice * RESULTS, member);
  barrier(CLK_LOCAL_MEM_FENCE);
  Output mine = for_part(out, get_group_id(1));
  mine.block = cut(mine.block, top, left, TILE_M, TILE_N);
  write_tile(memory, c, mine);
}
