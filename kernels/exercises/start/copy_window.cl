// An exercise for lesson 03_ndrange.
//
// Goal: copy `count` elements of `in`, starting at the launch's global offset, to the start of
// `out`.
//
// Launch: 1-D, with a global offset, and count rounded up to whole groups of 64.
//
// Keep the signature. Check your answer with: cltour-exercise check copy_window

kernel void copy_window(global const float* in, global float* out, uint count) {
  // Your code goes here.
}
