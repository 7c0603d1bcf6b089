// An exercise for lesson 04_matmul.
//
// Goal: each pixel of `out` is the mean of the 3x3 pixels round it in `in`. A pixel past the border
// counts as the nearest one inside. Both are row-major, `rows` by `cols`.
//
// clamp(x, low, high) is built in. Its three arguments must have one type.
//
// Launch: 2-D, cols by rows, rounded up to whole groups of 8x8. Dimension 0 runs along the columns.
//
// Keep the signature. Check your answer with: cltour-exercise check blur

kernel void blur(global const float* in, global float* out, uint rows, uint cols) {
  // Your code goes here.
}
