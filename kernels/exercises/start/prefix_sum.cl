// An exercise for lesson 14_scan.
//
// Goal: out[i] is the sum of the elements of `in` from the start of i's group up to and including
// i. In groups of 4, 1 2 3 4 5 6 becomes 1 3 6 10 5 11.
//
// Launch: 1-D, with n rounded up to whole groups. The local size is up to 256, and need not be a
// power of two. The last argument is local memory with one float for each item of a group.
//
// Keep the signature. Check your answer with: cltour-exercise check prefix_sum

kernel void prefix_sum(global const float* in, global float* out, uint n, local float* shared) {
  // Your code goes here.
}
