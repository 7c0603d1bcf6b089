// Each item moves one element. The two matrices have rows of different lengths, cols and rows,
// which is why a square test proves little. The guard tests each id against its own size.

kernel void transpose(global const float* in, global float* out, uint rows, uint cols) {
  const uint col = get_global_id(0);
  const uint row = get_global_id(1);
  if (row >= rows || col >= cols) return;
  out[col * rows + row] = in[row * cols + col];
}
