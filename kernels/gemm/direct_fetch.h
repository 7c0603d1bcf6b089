// Copies tiles from A and B as they lie, for direct.cl. A line is a row of A or a column of B. In
// local memory, a tile has a row for each term, which holds that term of all its lines.

#if ASYNC_COPIES
#include "async_copies.h"
#else
INLINE void copy_soon(local float* to, global const float* from, bool inside) {
  *to = inside ? *from : 0.0f;
}
INLINE void end_round() {}
INLINE void await_oldest_round() {}
#endif

// The group copies a patch of the tile at a time, an element an item. The patch is shaped so that
// neighbouring items read neighbouring addresses.
typedef struct {
  uint lines, patch_lines, patch_terms;
  uint line, term;            // The item's place in a patch.
  uint line_step, term_step;  // In the matrix.
  uint lines_left;            // From the tile's first line to the edge of the matrix.
  global const float* first;  // The first term of the item's first line.
} Source;

INLINE Source source(global const float* matrix, Block block, uint top, uint lines, bool along_k) {
  const uint item = get_local_id(0);
  Source s;
  s.lines = lines;
  s.patch_lines = along_k ? (lines < ITEMS / 8 ? lines : ITEMS / 8) : (lines < 32 ? lines : 32);
  s.patch_terms = ITEMS / s.patch_lines;
  s.line = along_k ? item / s.patch_terms : item % s.patch_lines;
  s.term = along_k ? item % s.patch_terms : item / s.patch_lines;
  s.line_step = along_k ? block.stride : 1;
  s.term_step = along_k ? 1 : block.step;
  s.lines_left = block.rows - top;
  s.first = matrix + (block.start + (top + s.line) * s.line_step);
  return s;
}

INLINE void fetch_tile(local float* tile, Source s, uint start, uint end, bool whole) {
  global const float* from = s.first + (start + s.term) * s.term_step;
  local float* to = tile + (s.term * (s.lines + PAD) + s.line);
  const int lines_left = s.lines_left - s.line, terms_left = end - start - s.term;
#pragma unroll
  for (int line = 0; line < (int)s.lines; line += s.patch_lines) {
#pragma unroll
    for (int term = 0; term < TILE_K; term += s.patch_terms) {
      copy_soon(to + term * (s.lines + PAD) + line,
                from + (size_t)line * s.line_step + (size_t)term * s.term_step,
                whole || (line < lines_left && term < terms_left));
    }
  }
}

// Most tiles touch no edge. With `whole` a constant, the compiler drops their checks.
INLINE void fetch(local float* tile, Source s, uint start, uint end) {
  if (s.lines <= s.lines_left && start + TILE_K <= end) {
    fetch_tile(tile, s, start, end, true);
  } else {
    fetch_tile(tile, s, start, end, false);
  }
}

INLINE void fetch_round(local float* stage, Source a, Source b, uint start, uint end) {
  if (start < end) {
    fetch(stage, a, start, end);
    fetch(stage + TILE_K * PITCH_A, b, start, end);
  }
  end_round();
}
