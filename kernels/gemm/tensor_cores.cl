// NOT PORTABLE: NVIDIA's tensor cores, through inline PTX, on compute capability 8.0 and later.
//
// They multiply TF32 numbers, which have 11 significant bits to a float's 24. So each float is
// split into a high and a low part, and a * b = low(a) high(b) + high(a) low(b) + high(a) high(b),
// after Ootomo and Yokota, arXiv 2203.03341.
#include "tensor_panels.h"

#define WARPS_X (TILE_N / WARP_N)
#define WARPS_Y (TILE_M / WARP_M)
#define ITEMS (32 * WARPS_X * WARPS_Y)

typedef struct {
  uint4 high, low;
} Split;

INLINE Split split(float4 x) {
  const uint4 high = (as_uint4(x) + 0x1000) & 0xFFFFE000;  // Rounded to 11 bits.
  return (Split){high, as_uint4(x - as_float4(high))};
}

// The 32 items of a warp together compute sum + a b, where a is 16x8 and b is 8x8. Each item brings
// two values of each of two rows of a, and two of one column of b.
INLINE float4 mma(uint2 a_upper, uint2 a_lower, uint2 b, float4 sum) {
  float s0, s1, s2, s3;
  __asm__("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%10, %11, %12, %13};"
      : "=f"(s0), "=f"(s1), "=f"(s2), "=f"(s3)
      : "r"(a_upper.x), "r"(a_lower.x), "r"(a_upper.y), "r"(a_lower.y), "r"(b.x), "r"(b.y),
        "f"(sum.x), "f"(sum.y), "f"(sum.z), "f"(sum.w));
  return (float4)(s0, s1, s2, s3);
}

// 16 steps of k for a 16x8 piece of C. A tensor core's sums round towards zero, so they are kept
// short, with the small terms first.
INLINE float4 product(Split upper, Split lower, Split b) {
  float4 sum = 0.0f;
  sum = mma(upper.low.xy, lower.low.xy, b.high.xy, sum);
  sum = mma(upper.low.zw, lower.low.zw, b.high.zw, sum);
  sum = mma(upper.high.xy, lower.high.xy, b.low.xy, sum);
  sum = mma(upper.high.zw, lower.high.zw, b.low.zw, sum);
  sum = mma(upper.high.xy, lower.high.xy, b.high.xy, sum);
  return mma(upper.high.zw, lower.high.zw, b.high.zw, sum);
}

#if STAGES > 1
INLINE void copy_soon(local float4* to, global const float4* from) {
  __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"((uint)(size_t)to), "l"(from)
               : "memory");
}
INLINE void stage(local float4* to, global const float4* a, global const float4* b) {
#pragma unroll
  for (uint at = 0; at < TILE_M * 4; at += ITEMS) copy_soon(to + at, a + at);
#pragma unroll
  for (uint at = 0; at < TILE_N * 4; at += ITEMS) copy_soon(to + TILE_M * 4 + at, b + at);
  __asm__ volatile("cp.async.commit_group;" ::: "memory");
}
#endif

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void multiply(
    global const float4* restrict a, global const float4* restrict b, uint depth,
    global float* restrict c, Block block, uint adding) {
  const uint item = get_local_id(0), lane = item % 32, warp = item / 32;
  const uint warp_top = warp / WARPS_X * WARP_M, warp_left = warp % WARPS_X * WARP_N;
  a += get_group_id(1) * depth * (TILE_M / 4);
  b += get_group_id(0) * depth * (TILE_N / 4);
  const uint steps = depth / 16;

  float4 sums[WARP_M / 16][WARP_N / 8] = {{0}};
#if STAGES > 1
  local float4 tiles[STAGES][(TILE_M + TILE_N) * 4];
  a += item, b += item;
  for (uint s = 0; s < STAGES - 1; ++s) {
    const uint from = min(s, steps - 1);
    stage(tiles[s] + item, a + from * TILE_M * 4, b + from * TILE_N * 4);
  }
  uint now = 0, spare = STAGES - 1;
  for (uint step = 0; step < steps; ++step) {
    __asm__ volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint from = min(step + STAGES - 1, steps - 1);
    stage(tiles[spare] + item, a + from * TILE_M * 4, b + from * TILE_N * 4);
    local const float4* my_a = tiles[now] + warp_top * 4 + lane;
    local const float4* my_b = tiles[now] + (TILE_M + warp_left) * 4 + lane;
    spare = now;
    now = now == STAGES - 1 ? 0 : now + 1;
    Split rows[WARP_M / 8];
#pragma unroll
    for (uint r = 0; r < WARP_M / 8; ++r) rows[r] = split(my_a[r * 32]);
#pragma unroll
    for (uint s = 0; s < WARP_N / 8; ++s) {
      const Split col = split(my_b[s * 32]);
#pragma unroll
      for (uint r = 0; r < WARP_M / 16; ++r)
        sums[r][s] += product(rows[2 * r], rows[2 * r + 1], col);
    }
  }
  __asm__ volatile("cp.async.wait_all;" ::: "memory");
#elif STAGES == 1
  a += warp_top * 4 + lane, b += warp_left * 4 + lane;
  float4 next_a[WARP_M / 8], next_b[WARP_N / 8];
#pragma unroll
  for (uint r = 0; r < WARP_M / 8; ++r) next_a[r] = a[r * 32];
#pragma unroll
  for (uint s = 0; s < WARP_N / 8; ++s) next_b[s] = b[s * 32];
  for (uint step = 1; step <= steps; ++step) {
    if (step < steps) a += TILE_M * 4, b += TILE_N * 4;
    Split rows[WARP_M / 8];
#pragma unroll
    for (uint r = 0; r < WARP_M / 8; ++r) {
      rows[r] = split(next_a[r]);
      next_a[r] = a[r * 32];
    }
#pragma unroll
    for (uint s = 0; s < WARP_N / 8; ++s) {
      const Split col = split(next_b[s]);
      next_b[s] = b[s * 32];
#pragma unroll
      for (uint r = 0; r < WARP_M / 16; ++r)
        sums[r][s] += product(rows[2 * r], rows[2 * r + 1], col);
    }
  }
#else
  a += warp_top * 4 + lane, b += warp_left * 4 + lane;
  for (uint step = 0; step < steps; ++step, a += TILE_M * 4, b += TILE_N * 4) {
    Split rows[WARP_M / 8];
#pragma unroll
    for (uint r = 0; r < WARP_M / 8; ++r) rows[r] = split(a[r * 32]);
#pragma unroll
    for (uint s = 0; s < WARP_N / 8; ++s) {
      const Split col = split(b[s * 32]);
#pragma unroll
      for (uint r = 0; r < WARP_M / 16; ++r)
        sums[r][s] += product(rows[2 * r], rows[2 * r + 1], col);
    }
  }
#endif

  // Of each 16x8 piece, an item holds two neighbouring columns of two rows, eight apart.
  const uint top = get_group_id(1) * TILE_M + warp_top + lane / 4;
  const uint left = get_group_id(0) * TILE_N + warp_left + lane % 4 * 2;
#pragma unroll
  for (uint r = 0; r < WARP_M / 16; ++r) {
#pragma unroll
    for (uint s = 0; s < WARP_N / 8; ++s) {
      const uint row = top + r * 16, col = left + s * 8;
      put(c, block, row, col, sums[r][s].x, adding);
      put(c, block, row, col + 1, sums[r][s].y, adding);
      put(c, block, row + 8, col, sums[r][s].z, adding);
      put(c, block, row + 8, col + 1, sums[r][s].w, adding);
    }
  }
}
