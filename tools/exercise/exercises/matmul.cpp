#include "../exercise.hpp"

namespace cltour::exercise {
namespace {

const Registration matmul_exercise({
    .number = 3,
    .name = "matmul",
    .goal = "multiply two matrices",
    .lesson = "04_matmul",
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
    .hints = {"One work-item computes one element: a row of A times a column of B.",
              "A row of A is k long. A row of B, and of C, is n long.",
              "Add up in a float of your own that starts at 0, and write C once. C does not start "
              "at zero."},
});

}  // namespace
}  // namespace cltour::exercise
