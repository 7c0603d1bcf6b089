#include "../exercise.hpp"

namespace cltour::exercise {
namespace {

const Registration matmul_exercise({
    .number = 3,
    .name = "matmul",
    .goal = "multiply two matrices",
    .lesson = "04_matmul",
    .parameters = product_parameters(),
    .sizes = product_sizes(),
    .make_case = product_case,
    .hints = {"One work-item computes one element: a row of A times a column of B.",
              "A row of A is k long. A row of B, and of C, is n long.",
              "Add up in a float of your own that starts at 0, and write C once. C does not start "
              "at zero."},
});

}  // namespace
}  // namespace cltour::exercise
