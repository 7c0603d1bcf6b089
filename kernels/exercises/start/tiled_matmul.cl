// An exercise for lesson 17_fast_matmul.
//
// Goal: C = A B as in matmul, but each group reads A and B through 8x8 tiles in local arrays of its
// own.
//
// Launch: 2-D, n by m, rounded up to whole groups of 8x8. Dimension 0 runs along the columns of C.
//
// Keep the signature. Check your answer with: cltour-exercise check tiled_matmul

#define TILE 8

kernel void tiled_matmul(global const float* a, global const float* b, global float* c, uint m,
                         uint k, uint n) {
  // Your code goes here.
}
