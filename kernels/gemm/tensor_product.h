// NOT PORTABLE: NVIDIA's tensor cores, through inline PTX, on compute capability 8.0 and later.
//
// They multiply BF16 numbers, which have 8 significant bits to a float's 24. So each float is split
// into three, which add up to it exactly. Of the nine products of two floats' parts, the three
// smallest are together below a float's rounding, and six are worked out.
//
// A warp is 32 work-items, called lanes, that run in step. Together they work on a patch of C, 16
// by 16, of which each lane holds two rows of four columns.
#pragma once
#include "block.h"

// A lane's eight sums of a patch: two neighbours in a row, the two that lie eight rows below them,
// and then the same eight columns further right.
typedef float8 Patch;

// Eight floats, with two BF16 numbers in each uint.
typedef struct {
  uint4 high, middle, low;
} Parts;

INLINE uint rounded_pair(float even, float odd) {
  uint both;
  __asm__("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(both) : "f"(odd), "f"(even));
  return both;
}

// Rounds the floats to BF16, and leaves in them what the rounding left out.
INLINE uint4 take_part(float8* x) {
  const uint4 part = (uint4)(rounded_pair(x->s0, x->s1), rounded_pair(x->s2, x->s3),
                             rounded_pair(x->s4, x->s5), rounded_pair(x->s6, x->s7));
  x->even -= as_float4(part << 16);
  x->odd -= as_float4(part & 0xFFFF0000);
  return part;
}

INLINE Parts split(float8 x) {
  Parts parts;
  parts.high = take_part(&x);
  parts.middle = take_part(&x);
  parts.low = take_part(&x);
  return parts;
}

// The parts' products neither overflow nor underflow if each float is zero, or between 2^-60 and
// 2^63. Anything else, such as an infinity, must be multiplied in plain floats.
typedef struct {
  uint least;  // Of the bits without their sign, less one, so that zero becomes the greatest.
  float squares;
} Range;
#define EMPTY_RANGE \
  { UINT_MAX, 0.0f }

INLINE void widen(Range* range, float8 x) {
  const float values[8] = {x.s0, x.s1, x.s2, x.s3, x.s4, x.s5, x.s6, x.s7};
#pragma unroll
  for (uint i = 0; i < 8; ++i) {
    range->least = min(range->least, as_uint(values[i]) * 2 - 1);
    range->squares = fma(values[i], values[i], range->squares);
  }
}

INLINE bool splits_well(Range range) {
  return range.least >= as_uint(0x1p-60f) * 2 - 1 && range.squares < 0x1p126f;
}

// The warp works out sum + a b, for 16 rows, 16 terms and 8 columns.
INLINE float4 mma(uint4 a, uint2 b, float4 sum) {
  float s0, s1, s2, s3;
  __asm__(
      "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32"
      " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%10, %11, %12, %13};"
      : "=f"(s0), "=f"(s1), "=f"(s2), "=f"(s3)
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y), "f"(sum.x), "f"(sum.y),
        "f"(sum.z), "f"(sum.w));
  return (float4)(s0, s1, s2, s3);
}

INLINE Patch add_product(Patch sums, uint4 a, uint4 b) {
  return (Patch)(mma(a, b.lo, sums.lo), mma(a, b.hi, sums.hi));
}

// 16 terms of a patch. A tensor core's sums round towards zero, so the small products come first,
// and the caller adds the result to its own sums in the ordinary way.
INLINE Patch product(Parts a, Parts b) {
  Patch sums = add_product(0.0f, a.low, b.high);
  sums = add_product(sums, a.high, b.low);
  sums = add_product(sums, a.middle, b.middle);
  sums = add_product(sums, a.middle, b.high);
  sums = add_product(sums, a.high, b.middle);
  return add_product(sums, a.high, b.high);
}
