// An exercise for lesson 02_hello.
//
// Goal: c[i] = a[i] + b[i], for every i below n.
//
// Launch: 1-D, with n rounded up to whole groups of 64.
//
// Keep the signature. Check your answer with: cltour-exercise check vector_add

kernel void vector_add(global const float* a, global const float* b, global float* c, uint n) {
  // Your code goes here.
}
