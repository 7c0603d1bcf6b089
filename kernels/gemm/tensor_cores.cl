// NOT PORTABLE: NVIDIA's tensor cores, through inline PTX, on compute capability 8.0 and later.
//
// They multiply TF32 numbers, which have 11 significant bits to a float's 24. So each float is
// split in two, and a * b = low(a) high(b) + high(a) low(b) + high(a) high(b). The method is Ootomo
// and Yokota's, arXiv 2203.03341. A warp is 32 work-items that run in step.
#include "tensor_panels.h"

#define WARPS_X (TILE_N / WARP_N)
#define ITEMS (32 * WARPS_X * (TILE_M / WARP_M))
#define TILE_A (TILE_M * 4)  // In uint4s, for 16 steps of k.
#define TILE_B (TILE_N * 4)

typedef struct {
  uint4 high, low;
} Split;

INLINE Split split(uint4 bits) {
  return (Split){bits, low_part(bits)};
}

// A warp together computes sum + a b, where a is 16x8 and b is 8x8. Each item brings a few of each.
INLINE float4 mma(uint4 a, uint2 b, float4 sum) {
  float s0, s1, s2, s3;
  __asm__(
      "mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%10, %11, %12, %13};"
      : "=f"(s0), "=f"(s1), "=f"(s2), "=f"(s3)
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y), "f"(sum.x), "f"(sum.y),
        "f"(sum.z), "f"(sum.w));
  return (float4)(s0, s1, s2, s3);
}

// 16 steps of k for a 16x8 piece of C. A tensor core's sums round towards zero, so they are kept
// short, with the small terms first.
INLINE float4 product(Split a_first, Split a_second, Split b) {
  float4 sum = 0.0f;
  sum = mma(a_first.low, b.high.xy, sum);
  sum = mma(a_second.low, b.high.zw, sum);
  sum = mma(a_first.high, b.low.xy, sum);
  sum = mma(a_second.high, b.low.zw, sum);
  sum = mma(a_first.high, b.high.xy, sum);
  return mma(a_second.high, b.high.zw, sum);
}

// Starts copying the item's share of a tile to local memory, with no register in between.
INLINE void copy_soon(local uint4* to, global const uint4* from, uint count) {
#pragma unroll
  for (uint at = 0; at < count; at += ITEMS) {
    __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"((uint)(size_t)(to + at)),
                     "l"(from + at)
                     : "memory");
  }
}

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void multiply(
    global const uint4* restrict a, global const uint4* restrict b, uint depth,
    global float* restrict c, Block block, uint adding) {
  local uint4 tiles_a[2][TILE_A];
  local uint4 tiles_b[2][TILE_B];
  const uint item = get_local_id(0), lane = item % 32, warp = item / 32;
  const uint warp_top = warp / WARPS_X * WARP_M, warp_left = warp % WARPS_X * WARP_N;
  const uint group_x = get_group_id(0), group_y = get_group_id(1);
  a += group_y * (depth / 16) * TILE_A + item;
  b += group_x * (depth / 16) * TILE_B + item;
  copy_soon(tiles_a[0] + item, a, TILE_A);
  copy_soon(tiles_b[0] + item, b, TILE_B);

  float4 sums[WARP_M / 16][WARP_N / 8] = {{0}};
  for (uint end = 16, now = 0; end <= depth; end += 16, now = 1 - now) {
    __asm__ volatile("cp.async.wait_all;" ::: "memory");
    barrier(CLK_LOCAL_MEM_FENCE);
    Split rows[WARP_M / 8];
#pragma unroll
    for (uint r = 0; r < WARP_M / 8; ++r)
      rows[r] = split(tiles_a[now][warp_top * 4 + r * 32 + lane]);

    // Only now, so that these copies do not hold up the loads above.
    if (end < depth) {
      a += TILE_A, b += TILE_B;
      copy_soon(tiles_a[1 - now] + item, a, TILE_A);
      copy_soon(tiles_b[1 - now] + item, b, TILE_B);
    }

#pragma unroll
    for (uint s = 0; s < WARP_N / 8; ++s) {
      const Split cols = split(tiles_b[now][warp_left * 4 + s * 32 + lane]);
#pragma unroll
      for (uint r = 0; r < WARP_M / 16; ++r)
        sums[r][s] += product(rows[2 * r], rows[2 * r + 1], cols);
    }
  }

  // Of each 16x8 piece, an item holds two neighbouring columns of two rows, eight apart.
  const bool in_pairs = !adding && (block.start | block.stride) % 2 == 0 &&
                        (group_y + 1) * TILE_M <= block.rows &&
                        (group_x + 1) * TILE_N <= block.cols;
  const uint top = group_y * TILE_M + warp_top + lane / 4;
  const uint left = group_x * TILE_N + warp_left + lane % 4 * 2;
#pragma unroll
  for (uint r = 0; r < WARP_M / 16; ++r) {
#pragma unroll
    for (uint s = 0; s < WARP_N / 8; ++s) {
      const uint row = top + r * 16, col = left + s * 8;
      if (in_pairs) {
        *(global float2*)(c + (block.start + row * block.stride + col)) = sums[r][s].xy;
        *(global float2*)(c + (block.start + (row + 8) * block.stride + col)) = sums[r][s].zw;
        continue;
      }
      put(c, block, row, col, sums[r][s].x, adding);
      put(c, block, row, col + 1, sums[r][s].y, adding);
      put(c, block, row + 8, col, sums[r][s].z, adding);
      put(c, block, row + 8, col + 1, sums[r][s].w, adding);
    }
  }
}
