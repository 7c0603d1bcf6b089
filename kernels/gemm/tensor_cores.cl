// For NVIDIA's tensor cores, which tensor_product.h explains. A warp computes WARP_M by WARP_N
// elements. It reads its rows of A into registers a round ahead, and splits them there. B's tiles
// reach local memory two rounds ahead. Dimension 2 counts the parts of k.
#define STAGES 3
#define WARPS_Y (TILE_M / WARP_M)
#define WARPS (WARPS_Y * (TILE_N / WARP_N))
#define ITEMS (32 * WARPS)
#define PATCHES_Y (WARP_M / 16)
#define PATCHES_X (WARP_N / 16)

#include "async_copies.h"
#include "tensor_panels.h"
#include "tensor_plain.h"

typedef Patch Sums[PATCHES_Y][PATCHES_X];

#if WGMMA
#include "tensor_wgmma.h"
#else
#include "tensor_mma.h"
#endif

// Sixteen of a warp's rows of C, padded so that its lanes use different banks.
typedef float Rows[16][WARP_N + 8];

// The sums change hands in local memory, so that neighbouring lanes write neighbouring elements.
INLINE void write_rows(const Patch* sums, local Rows rows, global float* c, Output out, uint top,
                       uint left) {
  const uint lane = get_local_id(0) % 32;
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint s = 0; s < PATCHES_X; ++s) {
    local float2* upper = (local float2*)&rows[lane / 4][s * 16] + lane % 4;
    local float2* lower = (local float2*)&rows[lane / 4 + 8][s * 16] + lane % 4;
    upper[0] = sums[s].s01, upper[4] = sums[s].s45;
    lower[0] = sums[s].s23, lower[4] = sums[s].s67;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 4
  for (uint row = 0; row < 16; ++row) {
#pragma unroll
    for (uint col = 0; col < WARP_N; col += 32)
      put(c, out, top + row, left + col + lane, rows[row][col + lane]);
  }
}

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void multiply(
    global const float4* restrict a, global const uint4* restrict b, uint depth,
    global float* restrict c, Output out, global const float* plain_b, Block of_b) {
  local union {
    SplitTiles split;
    PlainTiles plain[2];
    Rows results[WARPS];
  } memory __attribute__((aligned(128)));
  const uint x = get_group_id(0), y = get_group_id(1), part = get_group_id(2);
  const uint all_rounds = depth / 16, share = (all_rounds - 1) / get_num_groups(2) + 1;
  const uint first = part * share, rounds = min(share, all_rounds - first);
  global const uint* flags_a = (global const uint*)(a + get_num_groups(1) * all_rounds * TILE_A);
  global const uint* flags_b = (global const uint*)(b + get_num_groups(0) * all_rounds * TILE_B);
  a += (y * all_rounds + first) * TILE_A;
  b += (x * all_rounds + first) * TILE_B;
  Output mine = for_part(out, part);
  mine.block = cut(mine.block, y * TILE_M, x * TILE_N, TILE_M, TILE_N);
  mine.block.step = 1;  // True already, but now the compiler knows it.

  if (in_any_item(finds_flag(flags_a, y, TILE_M, all_rounds) |
                  finds_flag(flags_b, x, TILE_N, all_rounds))) {
    const Block columns = cut(of_b, first * 16, x * TILE_N, rounds * 16, TILE_N);
    multiply_plainly(a, plain_b, columns, rounds, memory.plain, c, mine);
    return;
  }

  const uint warp = get_local_id(0) / 32;
  const uint top = warp % WARPS_Y * WARP_M, left = warp / WARPS_Y * WARP_N;
  Sums sums = {{0}};
  add_rounds(sums, a + top * 4 + get_local_id(0) % 32, b, left, rounds, &memory.split);
#pragma unroll
  for (uint r = 0; r < PATCHES_Y; ++r)
    write_rows(sums[r], memory.results[warp], c, mine, top + r * 16, left);
}
