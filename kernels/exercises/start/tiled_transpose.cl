// An exercise for lesson 11_memory.
//
// Goal: this transpose is right, but on a GPU it is slow. Make its reads and its writes coalesced,
// by passing each element through `tile`, and use the tile without bank conflicts.
//
// Nothing is timed. The grader follows the addresses, as on a small GPU: the 16 items of a row of
// the group run in step, global memory comes in lines of 16 floats, and float i of local memory is
// in bank i % 16. So that it can, let each item move one element, and declare no local memory of
// your own. `tile` has room for 512 floats.
//
// Launch: 2-D, cols by rows, rounded up to whole groups of 16x16. Dimension 0 runs along the
// columns of the input.
//
// Keep the signature. Check your answer with: cltour-exercise check tiled_transpose

#define TILE 16

kernel void tiled_transpose(global const float* in, global float* out, uint rows, uint cols,
                            local float* tile) {
  const uint col = get_global_id(0);
  const uint row = get_global_id(1);
  if (row < rows && col < cols) out[col * rows + row] = in[row * cols + col];
}
