// An exercise for lesson 12_atomics.
//
// Goal: copy those of the n values that are above 0 to the start of `out`, with no gaps and in any
// order. Leave their number in *count, which starts at 0. `out` has room for them and no more.
//
// Launch: 1-D, with n rounded up to whole groups of 64.
//
// Keep the signature. Check your answer with: cltour-exercise check keep_positive

kernel void keep_positive(global const float* in, global float* out, global uint* count, uint n) {
  // Your code goes here.
}
