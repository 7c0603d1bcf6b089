#include "../exercise.hpp"

namespace cltour::exercise {
namespace {

Case histogram_case(const Size& size) {
  const std::size_t n = size[0];
  std::vector<cl_uchar> values;
  std::vector<Expected> counts(256), once(256);
  for (const float random : random_floats(n, 1)) {
    // Bunched round one value, so that items often want the same counter.
    values.push_back(static_cast<cl_uchar>(128 + 127.99F * random * random * random));
    counts[values.back()].value += 1;
    once[values.back()].value = 1;
  }
  return {
      .name = fmt::format("n = {}", n),
      .arguments = {Input(values), Output{.counters = true}, as_uint(n)},
      .items = {n},
      .local = {64},
      .expected = counts,
      .owner = [](std::size_t at) { return fmt::format("every work-item whose value is {}", at); },
      .wrong_answers = {{once, "each counter is set to 1 instead of being increased."},
                        {std::vector<Expected>(256), "the kernel writes nothing to its output."}}};
}

const Registration histogram_exercise({
    .number = 7,
    .name = "histogram",
    .goal = "count values with atomics",
    .lesson = "09_work_groups",
    .parameters = {"global const uchar* values", "global uint* counts", "uint n"},
    .sizes = {{64}, {320}, {1}, {97}, {300007}},
    .make_case = histogram_case,
    .hints = {"Each item adds 1 to the counter of its value.",
              "++ is a read and then a write. Two items can read the same count, and one increase "
              "is lost.",
              "atomic_inc takes a pointer to the counter."},
});

}  // namespace
}  // namespace cltour::exercise
