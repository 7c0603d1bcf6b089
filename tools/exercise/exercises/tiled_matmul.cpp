#include "../exercise.hpp"

namespace cltour::exercise {
namespace {

const Registration tiled_matmul_exercise({
    .number = 10,
    .name = "tiled_matmul",
    .goal = "multiply with tiles in local memory",
    .lesson = "11_fast_matmul",
    .parameters = product_parameters(),
    .sizes = product_sizes(),
    .make_case = product_case,
    .hints = {"Declare two local arrays of TILE by TILE. For each tile along k, every item copies "
              "one element of A and one of B.",
              "Copy 0 where the tile hangs over the edge. No item may return early.",
              "One barrier after the copies, and another after the arithmetic."},
    .uses_local_memory = true,
});

}  // namespace
}  // namespace cltour::exercise
