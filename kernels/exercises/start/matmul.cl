// An exercise for lesson 04_matmul.
//
// Goal: C = A B, where A is m by k and B is k by n. All three are row-major.
//
// Launch: 2-D, n by m, rounded up to whole groups of 8x8. Dimension 0 runs along the columns of C.
//
// Keep the signature. Check your answer with: cltour-exercise check matmul

kernel void matmul(global const float* a, global const float* b, global float* c, uint m, uint k,
                   uint n) {
  // Your code goes here.
}
