// An exercise for lesson 04_matmul.
//
// Goal: `in` is a row-major matrix of `rows` by `cols`. Write its transpose, which is `cols` by
// `rows`, to `out`.
//
// Launch: 2-D, cols by rows, rounded up to whole groups of 8x8. Dimension 0 runs along the columns
// of the input.
//
// Keep the signature. Check your answer with: cltour-exercise check transpose

kernel void transpose(global const float* in, global float* out, uint rows, uint cols) {
  // Your code goes here.
}
