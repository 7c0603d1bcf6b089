#include "../exercise.hpp"

namespace cltour::exercise {
namespace {

const Registration tiled_matmul_exercise({
    .number = 10,
    .name = "tiled_matmul",
    .goal = "multiply with tiles in local memory",
    .lesson = "11_fast_matmul",
    .parameters = {"global const float* a", "global const float* b", "global float* c", "uint m",
                   "uint k", "uint n"},
    // m, k and n.
    .sizes = {{8, 8, 8},
              {16, 16, 16},
              {8, 16, 24},
              {16, 8, 8},
              {1, 1, 1},
              {11, 11, 11},
              {5, 19, 3},
              {13, 2, 17},
              {67, 301, 43}},
    .make_case = product_case,
    .hints = {"Declare two local arrays of TILE by TILE. For each tile along k, every item copies "
              "one element of A and one of B.",
              "Copy 0 where the tile hangs over the edge. No item may return early.",
              "One barrier after the copies, and another after the arithmetic."},
    .uses_local_memory = true,
});

}  // namespace
}  // namespace cltour::exercise
