// A tile of C that fills a CPU's vector registers: TILE_M rows of TILE_N / WIDTH vectors.
#include "cpu_vectors.h"

#define VECTORS (TILE_N / WIDTH)

// The rows of A that a tile needs: where each starts, and how far apart its terms are.
typedef struct {
  global const float* row[TILE_M];
  size_t step;
  global const float* later;  // One that a later tile needs. Every fourth term of it is fetched.
} Rows;

INLINE Rows rows_of_panel(global const float* panel) {
  Rows a = {.step = TILE_M, .later = panel + 16 * TILE_M};
#pragma unroll
  for (uint r = 0; r < TILE_M; ++r) a.row[r] = panel + r;
  return a;
}

// Term i of A's rows times row i of B's panel. A product in a sum becomes one instruction where the
// CPU has it. Where it has not, fma() would be worked out in software, up to 100 times slower.
INLINE void add_step(Vector sums[TILE_M][VECTORS], Rows a, global const Vector* b, size_t i) {
  b += i * VECTORS;
#if WIDTH == 16 && VECTORS > 1  // These tiles use B faster than the hardware fetches it unasked.
#pragma unroll
  for (uint s = 0; s < VECTORS; ++s) will_need(b + 16 + s);
#endif
#pragma unroll
  for (uint r = 0; r < TILE_M; ++r) {
    const Vector from_a = a.row[r][i * a.step];
#pragma unroll
    for (uint s = 0; s < VECTORS; ++s) sums[r][s] += from_a * b[s];
  }
}

INLINE void put_vector(global float* to, Output out, Vector sum) {
  const Vector value = out.alpha * sum;
  store_vector(out.beta != 0 ? out.beta * load_vector(0, to) + value : value, 0, to);
}

INLINE void multiply_tile(Rows a, global const Vector* b, uint depth, global float* c, Output out,
                          uint top, uint left) {
  const Block block = out.block;
  global float* corner = c + index_of(block, top, left);
  Vector sums[TILE_M][VECTORS];
#pragma unroll
  for (uint r = 0; r < TILE_M; ++r) {
#pragma unroll
    for (uint s = 0; s < VECTORS; ++s) {
      sums[r][s] = 0.0f;
      will_need(corner + r * block.stride + s * WIDTH + (s ? WIDTH - 1 : 0));
    }
  }

  // Nearly all the time is spent here, so the loop's own cost is shared by four steps. The odd
  // steps go first: where i is always a multiple of 4, PoCL's AVX2 code runs out of registers.
  size_t i = 0;
  for (; i < depth % 4; ++i) add_step(sums, a, b, i);
  for (; i < depth; i += 4) {
    will_need(a.later + i * a.step);
#pragma unroll
    for (size_t j = 0; j < 4; ++j) add_step(sums, a, b, i + j);
  }

  if (top + TILE_M <= block.rows && left + TILE_N <= block.cols) {
#pragma unroll
    for (uint r = 0; r < TILE_M; ++r) {
#pragma unroll
      for (uint s = 0; s < VECTORS; ++s)
        put_vector(corner + r * block.stride + s * WIDTH, out, sums[r][s]);
    }
    return;
  }

  // A tile on the edge of C is written in whole vectors as far as they go, then element by element.
  float values[TILE_M][TILE_N];
#pragma unroll
  for (uint r = 0; r < TILE_M; ++r) {
#pragma unroll
    for (uint s = 0; s < VECTORS; ++s) store_vector(sums[r][s], s, values[r]);
  }
  const uint rows = min((uint)TILE_M, block.rows - top),
             cols = min((uint)TILE_N, block.cols - left);
  for (uint r = 0; r < rows; ++r) {
    global float* to = corner + r * block.stride;
    size_t s = 0;
    for (; s + WIDTH <= cols; s += WIDTH) put_vector(to + s, out, load_vector(0, values[r] + s));
    for (; s < cols; ++s) to[s] = blend(out, values[r][s], to + s);
  }
}
