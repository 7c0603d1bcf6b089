// An exercise for lesson 14_scan.
//
// Goal: within each group's block of `in`, put the negative elements first and the others after
// them. Both parts keep their order. In groups of 4, 5 -1 3 -2 7 -9 becomes -1 -2 5 3 -9 7.
//
// Launch: 1-D, with n rounded up to whole groups. The local size is up to 256, and need not be a
// power of two. The last argument is local memory with one float for each item of a group.
//
// Keep the signature. Check your answer with: cltour-exercise check split

kernel void split(global const float* in, global float* out, uint n, local float* shared) {
  // Your code goes here.
}
