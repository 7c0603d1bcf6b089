// An exercise for lesson 09_work_groups.
//
// Goal: counts[v] is how many of the n values equal v. There are 256 counters, and they start at 0.
//
// Launch: 1-D, with n rounded up to whole groups of 64.
//
// Keep the signature. Check your answer with: cltour-exercise check histogram

kernel void histogram(global const uchar* values, global uint* counts, uint n) {
  // Your code goes here.
}
