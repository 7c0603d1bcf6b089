// Kahan's sum. `next - sum` is how much of a term really arrived, so the rest was lost to rounding,
// and is added to the next term. Relaxed math would simplify all this away.

kernel void row_sums(global const float* in, global float* sums, uint rows, uint cols) {
  const uint row = get_global_id(0);
  if (row >= rows) return;
  float sum = 0.0f, lost = 0.0f;
  for (uint col = 0; col < cols; ++col) {
    const float term = in[row * cols + col] + lost;
    const float next = sum + term;
    lost = term - (next - sum);
    sum = next;
  }
  sums[row] = sum;
}
