// A right answer that is written differently from the solution.
kernel void transpose(global const float* in, global float* out, uint rows, uint cols) {
  local float tile[8][9];
  const uint x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * 8,
             top = get_group_id(1) * 8;
  if (left + x < cols && top + y < rows) tile[y][x] = in[(top + y) * cols + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (top + x < rows && left + y < cols) out[(left + y) * rows + top + x] = tile[x][y];
}
