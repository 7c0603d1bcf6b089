// A tile of C that fills a CPU's vector registers: TILE_M rows of TILE_N / WIDTH vectors.
#include "block.h"

#define JOIN(name, width) name##width
#define WITH_WIDTH(name, width) JOIN(name, width)
#define load_vector WITH_WIDTH(vload, WIDTH)
#define store_vector WITH_WIDTH(vstore, WIDTH)
#define VECTORS (TILE_N / WIDTH)
typedef WITH_WIDTH(float, WIDTH) Vector;

// OpenCL's own prefetch() does nothing on PoCL.
#if defined(__x86_64__) || defined(__aarch64__)
#define will_need(address) __builtin_prefetch((const void*)(size_t)(address))
#else
#define will_need(address)
#endif

// One column of A's panel times one row of B's. mad() would become a multiply and an add on PoCL;
// fma() is one instruction.
INLINE void add_step(Vector sums[TILE_M][VECTORS], global const float* a, global const Vector* b) {
#if WIDTH == 16  // These tiles use B faster than the hardware fetches it unasked.
#pragma unroll
  for (uint s = 0; s < VECTORS; ++s) will_need(b + 16 + s);
#endif
#pragma unroll
  for (uint r = 0; r < TILE_M; ++r) {
#pragma unroll
    for (uint s = 0; s < VECTORS; ++s) sums[r][s] = fma((Vector)a[r], b[s], sums[r][s]);
  }
}

INLINE void multiply_tile(global const float* a, global const Vector* b, uint depth,
                          global float* c, Block block, uint top, uint left, uint adding) {
  global float* corner = c + (block.start + top * block.stride + left);
  Vector sums[TILE_M][VECTORS];
#pragma unroll
  for (uint r = 0; r < TILE_M; ++r) {
#pragma unroll
    for (uint s = 0; s < VECTORS; ++s) {
      sums[r][s] = 0.0f;
      will_need(corner + r * block.stride + s * WIDTH + (s ? WIDTH - 1 : 0));
    }
  }

  // Nearly all the time is spent here, so the loop's own cost is shared by four steps.
  size_t i = 0;
  for (; i + 4 <= depth; i += 4) {
#pragma unroll
    for (size_t j = 0; j < 4; ++j) add_step(sums, a + (i + j) * TILE_M, b + (i + j) * VECTORS);
  }
  for (; i < depth; ++i) add_step(sums, a + i * TILE_M, b + i * VECTORS);

  if (top + TILE_M <= block.rows && left + TILE_N <= block.cols) {
#pragma unroll
    for (uint r = 0; r < TILE_M; ++r) {
#pragma unroll
      for (uint s = 0; s < VECTORS; ++s) {
        global float* row = corner + r * block.stride;
        store_vector(adding ? load_vector(s, row) + sums[r][s] : sums[r][s], s, row);
      }
    }
    return;
  }

  // A tile on the edge of C is written element by element.
  float values[TILE_M][TILE_N];
#pragma unroll
  for (uint r = 0; r < TILE_M; ++r) {
#pragma unroll
    for (uint s = 0; s < VECTORS; ++s) store_vector(sums[r][s], s, values[r]);
  }
  for (uint r = 0; r < TILE_M; ++r) {
    for (uint s = 0; s < TILE_N; ++s) put(c, block, top + r, left + s, values[r][s], adding);
  }
}
