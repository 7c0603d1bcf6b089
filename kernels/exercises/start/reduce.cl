// An exercise for lesson 09_work_groups.
//
// Goal: sums[g] is the sum of the elements of `in` that belong to work-group g. `in` has n
// elements.
//
// Launch: 1-D, with n rounded up to whole groups. The local size is up to 256, and need not be a
// power of two. The last argument is local memory with one float for each item of a group.
//
// Keep the signature. Check your answer with: cltour-exercise check reduce

kernel void reduce(global const float* in, global float* sums, uint n, local float* shared) {
  // Your code goes here.
}
