// Adds up the teams' sums for a tile, which lie in local memory, and writes them, for direct.cl.

INLINE void write_fours(local const float* results, global float* c, Output out) {
  const uint item = get_local_id(0), col = item % (TILE_N / 4) * 4;
#pragma unroll
  for (uint at = 0; at < TILE_M * TILE_N / 4; at += ITEMS) {
    const uint row = (at + item) / (TILE_N / 4);
    local const float4* from = (local const float4*)(results + row * PITCH_B + col);
    float4 sum = from[0];
#pragma unroll
    for (uint s = 1; s < SLICES; ++s) sum += from[s * RESULTS / 4];
    *(global float4*)(c + index_of(out.block, row, col)) = out.alpha * sum;
  }
}

INLINE void write_tile(local const float* results, global float* c, Output out) {
  const Block block = out.block;
  if (block.rows == TILE_M && block.cols == TILE_N && comes_in_fours(block) && out.beta == 0) {
    write_fours(results, c, out);
    return;
  }
  const uint item = get_local_id(0), col = item % TILE_N, rows = col < block.cols ? block.rows : 0;
  global float* to = c + index_of(block, item / TILE_N, col);
#pragma unroll 4
  for (uint row = item / TILE_N; row < rows; row += ITEMS / TILE_N) {
    float sum = results[row * PITCH_B + col];
#pragma unroll
    for (uint s = 1; s < SLICES; ++s) sum += results[s * RESULTS + row * PITCH_B + col];
    *to = blend(out, sum, to);
    to += (size_t)(ITEMS / TILE_N) * block.stride;
  }
}
