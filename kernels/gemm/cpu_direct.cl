// For CPUs: `blocked` in one launch. An item has a block of C and a part of k to itself, and packs
// what it needs as it goes, into its own share of `scratch`. One program serves every layout and
// nearly every shape, since each costs a second or two to build.
#include "cpu_pack.h"
#include "cpu_tile.h"

#define ROOM (BLOCK_K * BLOCK_N)  // The most floats of B that are packed at a time.
// A transposed A is copied COPY_M rows by COPY_K terms at a time. The columns of the copy are an
// odd number of cache lines apart, so that they do not compete for the same places in the cache.
#define PITCH (COPY_M + 16)

// The size of the fewest equal parts, of at most `limit`, that cover `size`.
INLINE uint even_share(uint size, uint limit) {
  const uint parts = (size + limit - 1) / limit;
  return (size + parts - 1) / parts;
}

// The most terms of each sum to take at a time.
INLINE uint slab_limit(Block of_a, Block of_b, uint room) {
  if (of_a.step != 1) return COPY_K;  // Each term is on a page of its own.
  // If a narrow B fits in one block, A is read only once.
  const uint fitting = room / TILE_N / ((of_b.cols + TILE_N - 1) / TILE_N);
  return fitting >= BLOCK_K / 2 ? min(fitting, 2048u) : BLOCK_K;
}

INLINE void copy_columns(global const float* a, Block block, global float* to) {
  for (uint i = 0; i < block.cols; ++i, to += PITCH) {
    global const float* from = a + index_of(block, 0, i);
    size_t row = 0;
    for (; row + WIDTH <= block.rows; row += WIDTH) {
      will_need(from + row + 4 * (size_t)block.step);
      store_vector(load_vector(0, from + row), 0, to + row);
    }
    for (; row < block.rows; ++row) to[row] = from[row];
  }
}

// A block of A times the panels of B, tile by tile.
INLINE void multiply_rows(global const float* a, Block of_a, global const float* panels, uint cols,
                          global float* c, Output out) {
  const uint depth = of_a.cols;
  for (uint top = 0; top < of_a.rows; top += TILE_M) {
    // Rows past the edge repeat the last one. Their results are never written.
    Rows rows = {.step = of_a.step};
#pragma unroll
    for (uint r = 0; r < TILE_M; ++r)
      rows.row[r] = a + index_of(of_a, min(top + r, of_a.rows - 1), 0);
    for (uint left = 0; left < cols; left += TILE_N) {
      // Each tile fetches one of the next rows. In a transposed A, 16 rows share a cache line, and
      // the tiles take turns at its terms.
      const size_t next_row = TILE_M + left / TILE_N % TILE_M, turn = top / TILE_M % 4;
      rows.later = rows.row[0] + (of_a.step == 1 ? next_row * of_a.stride : 32 + turn * of_a.step);
      multiply_tile(rows, (global const Vector*)(panels + left * depth), depth, c, out, top, left);
    }
  }
}

// It sees only the item's own parts of the three matrices.
INLINE void multiply_own(global const float* a, Block of_a, global const float* b, Block of_b,
                         global float* c, Output out, global float* scratch) {
  global float *panels = scratch, *copy = scratch + ROOM;
  // A is read again for each block of B. Only a tall one is worth a block that outgrows the cache.
  const uint room = min((uint)ROOM, 256 * clamp(of_a.rows, 384u, 65536u));
  const uint slab = even_share(of_a.cols, slab_limit(of_a, of_b, room));
  const uint width = even_share((of_b.cols + TILE_N - 1) / TILE_N, room / slab / TILE_N) * TILE_N;
  // A copy pays only if several tiles read it.
  const bool copies = of_a.step != 1 && of_b.cols > TILE_N;
  const uint height = copies ? COPY_M : of_a.rows;

  for (uint first = 0; first < of_a.cols; first += slab, out.beta = 1) {
    for (uint left = 0; left < of_b.cols; left += width) {
      const Block block_b = cut(of_b, first, left, slab, width);
      pack(b, transposed(block_b), TILE_N, panels, 0, 1);
      for (uint top = 0; top < of_a.rows; top += height) {
        Block block_a = cut(of_a, top, first, height, slab);
        if (copies) {
          copy_columns(a, block_a, copy);
          block_a = (Block){0, 1, PITCH, block_a.rows, block_a.cols};
        }
        const Output part = {cut(out.block, top, left, height, width), out.alpha, out.beta};
        multiply_rows(copies ? copy : a, block_a, panels, block_b.cols, c, part);
      }
    }
  }
}

kernel void multiply(global const float* restrict a, Block of_a, global const float* restrict b,
                     Block of_b, global float* c, Output out, uint part_length,
                     global float* restrict scratch, uint item_rows, uint item_cols) {
  const uint item = get_global_id(0), part = get_global_id(1);
  const uint across = (of_b.cols + item_cols - 1) / item_cols;
  const uint top = item / across * item_rows, left = item % across * item_cols;
  Output mine = for_part(out, part);
  mine.block = cut(mine.block, top, left, item_rows, item_cols);
  multiply_own(a, cut(of_a, top, part * part_length, item_rows, part_length), b,
               cut(of_b, part * part_length, left, part_length, item_cols), c, mine,
               scratch + (part * get_global_size(0) + item) * SCRATCH);
}
