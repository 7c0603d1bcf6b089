// The part of a matrix that one launch works on. The host has the same two structs.
// A kernel must change only a copy of such an argument: on PoCL 3.1, all its items share it.
#pragma once

// An array that is passed to a real function call cannot stay in registers.
#define INLINE static inline __attribute__((always_inline))

// OpenCL's own prefetch() does nothing on PoCL.
#if defined(__x86_64__) || defined(__aarch64__)
#define will_need(address) __builtin_prefetch((const void*)(size_t)(address))
#else
#define will_need(address)
#endif

typedef struct {
  uint start;   // The index of the first element.
  uint stride;  // From one row to the next.
  uint step;    // From one column to the next: 1, unless the matrix is transposed.
  uint rows, cols;
} Block;

// Where a product goes: C = alpha * product + beta * C.
typedef struct {
  Block block;
  float alpha, beta;
} Output;

INLINE uint index_of(Block block, uint row, uint col) {
  return block.start + row * block.stride + col * block.step;
}

INLINE Block transposed(Block block) {
  return (Block){block.start, block.step, block.stride, block.cols, block.rows};
}

// The part that starts at (top, left), and has at most this many rows and columns.
INLINE Block cut(Block block, uint top, uint left, uint rows, uint cols) {
  return (Block){index_of(block, top, left), block.stride, block.step, min(rows, block.rows - top),
                 min(cols, block.cols - left)};
}

// Zero outside the block, which pads it to whole tiles.
INLINE float element(global const float* matrix, Block block, uint row, uint col) {
  return row < block.rows && col < block.cols ? matrix[index_of(block, row, col)] : 0.0f;
}

// What an element of C becomes. With a beta of 0 it is not read: it may hold anything, even NaN.
INLINE float blend(Output out, float sum, global const float* old) {
  const float value = out.alpha * sum;
  return out.beta != 0 ? out.beta * *old + value : value;
}

INLINE void put(global float* c, Output out, uint row, uint col, float sum) {
  if (row >= out.block.rows || col >= out.block.cols) return;
  global float* to = c + index_of(out.block, row, col);
  *to = blend(out, sum, to);
}

// Whether its rows can be written a float4 at a time.
INLINE bool comes_in_fours(Block block) {
  return block.step == 1 && (block.start | block.stride | block.cols) % 4 == 0;
}

// When k is split, each part of the sums goes to a matrix of its own, for add_parts.cl.
INLINE Output for_part(Output out, uint part) {
  out.block.start += part * out.block.rows * out.block.cols;
  return out;
}
