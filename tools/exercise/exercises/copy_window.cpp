#include "../exercise.hpp"

namespace cltour::exercise {
namespace {

Case copy_window_case(const Size& size) {
  const std::size_t count = size[0];
  const std::size_t offset = size[1];
  const std::vector<float> in = random_floats(offset + count, 1);
  std::vector<Expected> out(count), from_start(count);
  for (std::size_t i = 0; i < count; ++i) {
    out[i] = exactly(in[offset + i]);
    from_start[i] = exactly(in[i]);
  }
  return {
      .name = fmt::format("count = {} at offset {}", count, offset),
      .arguments = {Input(in), Output{}, as_uint(count)},
      .items = {count},
      .local = {64},
      .expected = out,
      .offset = offset,
      .wrong_answers = {{from_start, "the input is read from its start: the offset is left out."}}};
}

const Registration copy_window_exercise({
    .number = 4,
    .name = "copy_window",
    .goal = "work with a global offset",
    .lesson = "03_ndrange",
    .parameters = {"global const float* in", "global float* out", "uint count"},
    // The count, and the offset.
    .sizes = {{64, 3}, {192, 10}, {1, 5}, {97, 0}, {53, 211}, {10007, 31}},
    .make_case = copy_window_case,
    .hints = {"get_global_id(0) starts at the offset, not at 0.",
              "The input is indexed by the global id. The output starts at 0.",
              "Subtract get_global_offset(0), and use that for the output and for the guard."},
});

}  // namespace
}  // namespace cltour::exercise
