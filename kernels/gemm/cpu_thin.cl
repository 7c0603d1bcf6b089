// For CPUs, where B has only a few columns. Little is done with each element of A, so it is read as
// it lies, in a few runs at a time. The runs are far apart, so that each goes straight on through
// memory, which the hardware foresees. An item has a share of the rows, and a part of k.
#include "cpu_vectors.h"

#define RUNS 5             // Not a power of two, or they would often compete for the cache.
#define STRIP (2 * WIDTH)  // The floats that a step takes from each run.
#define CHUNK 8192         // The terms of each sum that are added up before C is touched.
#define SUMS 16384         // The elements of C that an item keeps by it.

INLINE float sum_of_lanes(Vector vector) {
  float lanes[WIDTH];
  store_vector(vector, 0, lanes);
  float4 four = 0.0f;
#pragma unroll
  for (uint i = 0; i < WIDTH / 4; ++i) four += vload4(i, lanes);
  return (four.x + four.z) + (four.y + four.w);
}

// B is one column, and each element of C is its dot product with a row of A.
INLINE void dot_rows(global const float* a, Block of_a, global const float* b, Block of_b,
                     global float* c, Output out) {
  const uint depth = of_a.cols, gap = (of_a.rows + RUNS - 1) / RUNS;
  float column[CHUNK];
  for (uint i = 0; i < depth; ++i) column[i] = b[index_of(of_b, i, 0)];
  uint tops[RUNS];  // The last runs may overlap the ones before.
  global const float* rows[RUNS];
#pragma unroll
  for (uint r = 0; r < RUNS; ++r) {
    tops[r] = min(r * gap, of_a.rows - gap);
    rows[r] = a + index_of(of_a, tops[r], 0);
  }
  for (uint row = 0; row < gap; ++row) {
    Vector sums[RUNS] = {0};
    size_t i = 0;
    for (; i + STRIP <= depth; i += STRIP) {
      const Vector first = load_vector(0, column + i), second = load_vector(1, column + i);
#pragma unroll
      for (uint r = 0; r < RUNS; ++r)
        sums[r] += load_vector(0, rows[r] + i) * first + load_vector(1, rows[r] + i) * second;
    }
#pragma unroll
    for (uint r = 0; r < RUNS; ++r) {
      float sum = sum_of_lanes(sums[r]);
      for (size_t j = i; j < depth; ++j) sum += rows[r][j] * column[j];
      if (tops[r] + row >= r * gap) put(c, out, tops[r] + row, 0, sum);
      rows[r] += of_a.stride;
    }
  }
}

// Adds `runs` columns of A, `gap` apart and each times a row of B, to the sums. Those are kept
// strip after strip. The last strip is moved up to end with A's rows.
INLINE void add_terms(global const float* a, Block of_a, global const float* b, Block of_b,
                      uint first, uint runs, size_t gap, Vector* sums) {
  float factors[MOST_COLS][RUNS];
  for (uint col = 0; col < of_b.cols; ++col) {
#pragma unroll
    for (uint i = 0; i < RUNS; ++i)
      factors[col][i] = i < runs ? b[index_of(of_b, first + i * gap, col)] : 0.0f;
  }
  for (uint top = 0; top < of_a.rows; top += STRIP) {
    global const float* from = a + index_of(of_a, min(top, of_a.rows - STRIP), first);
    const size_t ahead = top + 64 < of_a.rows ? 64 : 64 + (size_t)of_a.step - of_a.rows;
    Vector upper[RUNS] = {0}, lower[RUNS] = {0};
#pragma unroll
    for (uint i = 0; i < RUNS; ++i, from += gap * of_a.step) {
      if (of_b.cols > 1)
        will_need(from + ahead);  // With one column, asking costs more than it saves.
      if (i < runs) upper[i] = load_vector(0, from), lower[i] = load_vector(1, from);
    }
    for (uint col = 0; col < of_b.cols; ++col, sums += 2) {
      Vector high = upper[0] * factors[col][0], low = lower[0] * factors[col][0];
#pragma unroll
      for (uint i = 1; i < RUNS; ++i)
        high += upper[i] * factors[col][i], low += lower[i] * factors[col][i];
      sums[0] += high, sums[1] += low;
    }
  }
}

// A is transposed, and each column of C is a sum of A's columns. A has a strip of rows at least.
INLINE void add_columns(global const float* a, Block of_a, global const float* b, Block of_b,
                        global float* c, Output out) {
  Vector sums[SUMS / WIDTH];
  const uint cols = of_b.cols, gap = of_a.cols / RUNS, strips = (of_a.rows + STRIP - 1) / STRIP;
  const uint most = SUMS / STRIP / cols, passes = (strips + most - 1) / most;
  for (ulong pass = 0; pass < passes; ++pass) {
    const uint top = strips * pass / passes * STRIP, end = strips * (pass + 1) / passes * STRIP;
    const Block block = cut(of_a, top, 0, end - top, of_a.cols);
    for (uint i = 0; i < (end - top) / WIDTH * cols; ++i) sums[i] = 0.0f;
    for (uint i = 0; i < gap; ++i) add_terms(a, block, b, of_b, i, RUNS, gap, sums);
    for (uint i = gap * RUNS; i < block.cols; ++i) add_terms(a, block, b, of_b, i, 1, 0, sums);

    const float* strip = (const float*)sums;
    for (uint row = 0; row < block.rows; row += STRIP) {
      const uint rows = min((uint)STRIP, block.rows - row);
      for (uint col = 0; col < cols; ++col, strip += STRIP) {
        global float* to = c + index_of(out.block, top + row, col);
        for (uint i = STRIP - rows; i < STRIP; ++i, to += out.block.stride)
          *to = blend(out, strip[i], to);
      }
    }
  }
}

kernel void multiply(global const float* a, Block of_a, global const float* b, Block of_b,
                     global float* c, Output out, uint part_length) {
  // No item gets less than a strip of rows, unless it is the only one.
  const ulong item = get_global_id(0);
  const ulong items = clamp(of_a.rows / STRIP, 1u, (uint)get_global_size(0));
  if (item >= items) return;
  const uint top = of_a.rows * item / items, rows = of_a.rows * (item + 1) / items - top;
  const uint part = get_global_id(1), end = min(of_a.cols, (part + 1) * part_length);
  Output mine = {cut(for_part(out, part).block, top, 0, rows, of_b.cols), out.alpha, out.beta};
  for (uint first = part * part_length; first < end; first += CHUNK, mine.beta = 1) {
    const Block my_a = cut(of_a, top, first, rows, min((uint)CHUNK, end - first));
    const Block my_b = cut(of_b, first, 0, my_a.cols, of_b.cols);
    if (of_a.step == 1) {
      dot_rows(a, my_a, b, my_b, c, mine);
    } else {
      add_columns(a, my_a, b, my_b, c, mine);
    }
  }
}
