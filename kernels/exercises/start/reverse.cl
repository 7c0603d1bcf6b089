// An exercise for lesson 09_work_groups.
//
// Goal: each group reverses its own block of the array, by way of local memory. The last block may
// be short. In groups of 4, 1 2 3 4 5 6 becomes 4 3 2 1 6 5.
//
// Launch: 1-D, with n rounded up to whole groups. The local size is up to 256, and need not be a
// power of two. The last argument is local memory with one float for each item of a group.
//
// Keep the signature. Check your answer with: cltour-exercise check reverse

kernel void reverse(global const float* in, global float* out, uint n, local float* block) {
  // Your code goes here.
}
