// An exercise for lesson 15_numbers.
//
// Goal: sums[r] is the sum of row r of `in`, which is row-major, `rows` by `cols`. A row has one
// large number and many tiny ones, and the sum must be right to within 4 roundings, however long
// the row is. A plain running total loses the tiny ones. Try to manage without double.
//
// Launch: 1-D, with `rows` rounded up to whole groups of 16.
//
// Keep the signature. Check your answer with: cltour-exercise check row_sums

kernel void row_sums(global const float* in, global float* sums, uint rows, uint cols) {
  // Your code goes here.
}
