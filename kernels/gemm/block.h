// The part of a row-major matrix that one launch works on. A product whose packed copies would be
// too large is done in several blocks. The host has the same struct.
#pragma once

// An array that is passed to a real function call cannot stay in registers.
#define INLINE static inline __attribute__((always_inline))

typedef struct {
  uint start;   // The index of the first element.
  uint stride;  // From one row to the next.
  uint rows, cols;
} Block;

// Zero outside the block, which pads it to whole tiles.
INLINE float element(global const float* matrix, Block block, uint row, uint col) {
  return row < block.rows && col < block.cols ? matrix[block.start + row * block.stride + col]
                                              : 0.0f;
}

// Writes to C, or adds to it if an earlier block has written the first part of the sum.
INLINE void put(global float* c, Block block, uint row, uint col, float value, uint adding) {
  if (row >= block.rows || col >= block.cols) return;
  global float* to = c + (block.start + row * block.stride + col);
  *to = adding ? *to + value : value;
}
