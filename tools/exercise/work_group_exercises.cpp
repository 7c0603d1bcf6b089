// Work-items that cooperate.
#include "exercise.hpp"

namespace cltour::exercise {
namespace {

// n, and the local size.
const std::vector<Size> group_sizes = {{16, 16},   {48, 16},   {1, 16},   {37, 16},
                                       {7, 7},     {53, 7},    {101, 48}, {5003, 16},
                                       {256, 128}, {401, 200}, {600, 256}};

Case case_in_groups(const std::vector<float>& in, std::size_t local,
                    const std::vector<Expected>& out) {
  return {.name = fmt::format("n = {} in groups of {}", in.size(), local),
          .arguments = {Input(in), Output{}, as_uint(in.size()), LocalFloats{}},
          .items = {in.size()},
          .local = {local},
          .expected = out};
}

Case reverse_case(const Size& size) {
  const std::size_t n = size[0];
  const std::size_t local = size[1];
  const std::vector<float> in = random_floats(n, 1);
  std::vector<Expected> out(n);
  for (std::size_t i = 0; i < n; ++i) {
    const std::size_t start = i / local * local;
    out[i] = exactly(in[std::min(start + local, n) - 1 - (i - start)]);
  }
  return case_in_groups(in, local, out);
}

const Registration reverse_exercise({
    .number = 5,
    .name = "reverse",
    .goal = "reverse blocks in local memory",
    .lesson = "09_work_groups",
    .parameters = {"global const float* in", "global float* out", "uint n", "local float* block"},
    .sizes = group_sizes,
    .make_case = reverse_case,
    .hints = {"Each item copies its element into `block`, then takes out the one opposite.",
              "Another item wrote that one, so a barrier must come between. Padding items must "
              "reach it too.",
              "The last block has min(local size, n - its start) elements."},
    .uses_local_memory = true,
});

Case reduce_case(const Size& size) {
  const std::size_t n = size[0];
  const std::size_t local = size[1];
  const std::vector<float> in = random_floats(n, 1);
  std::vector<Expected> sums(divide_up(n, local));
  for (std::size_t i = 0; i < n; ++i) sums[i / local].add(in[i]);
  Case test = case_in_groups(in, local, sums);
  test.owner = [](std::size_t at) { return fmt::format("work-group {}", at); };
  return test;
}

const Registration reduce_exercise({
    .number = 6,
    .name = "reduce",
    .goal = "sum each group's elements",
    .lesson = "09_work_groups",
    .parameters = {"global const float* in", "global float* sums", "uint n", "local float* shared"},
    .sizes = group_sizes,
    .make_case = reduce_case,
    .hints = {"Each item puts its element into `shared`. A padding item puts 0.",
              "In each round, the lower half adds the upper half to itself. A barrier goes before "
              "every round.",
              "With 7 left, the upper \"half\" is 3 and the lower is 4: round the half up."},
    .uses_local_memory = true,
});

Case histogram_case(const Size& size) {
  const std::size_t n = size[0];
  std::vector<cl_uchar> values;
  std::vector<Expected> counts(256), once(256);
  for (const float random : random_floats(n, 1)) {
    // Bunched around one value, so that items often want the same counter.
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

Case prefix_sum_case(const Size& size) {
  const std::size_t n = size[0];
  const std::size_t local = size[1];
  const std::vector<float> in = random_floats(n, 1);
  std::vector<Expected> out(n), exclusive(n);
  for (std::size_t i = 0; i < n; ++i) {
    if (i % local != 0) exclusive[i] = out[i] = out[i - 1];
    out[i].add(in[i]);
  }
  // An answer may add and later subtract, so any element of the group can leave its rounding.
  for (std::size_t i = 0; i < n; ++i) {
    const Expected& last = out[std::min(i / local * local + local, n) - 1];
    exclusive[i] = {exclusive[i].value, last.magnitude, last.terms};
    out[i] = {out[i].value, last.magnitude, last.terms};
  }
  Case test = case_in_groups(in, local, out);
  test.wrong_answers = {{exclusive, "each total leaves out the item's own element."}};
  return test;
}

const Registration prefix_sum_exercise({
    .number = 9,
    .name = "prefix_sum",
    .goal = "running totals within each group",
    .lesson = "14_scan",
    .parameters = {"global const float* in", "global float* out", "uint n", "local float* shared"},
    .sizes = group_sizes,
    .make_case = prefix_sum_case,
    .hints = {"Start with each element in `shared`. In a round, each item adds the number `step` "
              "places to its left.",
              "The step is 1, then 2, then 4, while it is below the local size.",
              "Each round needs two barriers: all read before any writes, and all write before any "
              "reads again."},
    .uses_local_memory = true,
});

Case split_case(const Size& size) {
  const std::size_t n = size[0];
  const std::size_t local = size[1];
  const std::vector<float> in = random_floats(n, 1);
  const auto split_blocks = [&](bool (*goes_first)(const Expected&)) {
    std::vector<Expected> out(n);
    std::ranges::transform(in, out.begin(), exactly);
    for (std::size_t start = 0; start < n; start += local)
      std::ranges::stable_partition(std::span(out).subspan(start, std::min(local, n - start)),
                                    goes_first);
    return out;
  };
  Case test =
      case_in_groups(in, local, split_blocks([](const Expected& one) { return one.value < 0; }));
  test.owner = [local](std::size_t at) { return fmt::format("work-group {}", at / local); };
  test.wrong_answers = {{split_blocks([](const Expected& one) { return one.value >= 0; }),
                         "the negative elements come last instead of first."}};
  return test;
}

const Registration split_exercise({
    .number = 10,
    .name = "split",
    .goal = "one stable pass of a radix sort",
    .lesson = "14_scan",
    .parameters = {"global const float* in", "global float* out", "uint n", "local float* shared"},
    .sizes = group_sizes,
    .make_case = split_case,
    .hints = {"Put a 1 into `shared` for a negative element, and else a 0. Then scan it, as in "
              "prefix_sum.",
              "A negative element's place is the number of negative ones before it.",
              "Any other comes after all the negative ones, and after the others before it. The "
              "total is in the last place of `shared`, after one more barrier."},
    .uses_local_memory = true,
});

Case keep_positive_case(const Size& size) {
  const std::size_t n = size[0];
  std::vector<float> in = random_floats(n, 1);
  in[0] = 0.5F;  // A buffer cannot be empty.
  for (std::size_t i = 5; i < n; i += 29) in[i] = 0;
  std::vector<Expected> kept;
  std::vector<std::size_t> readers;
  for (std::size_t i = 0; i < n; ++i) {
    if (in[i] <= 0) continue;
    kept.push_back(exactly(in[i]));
    readers.push_back(i);
  }
  const auto owner = [readers](std::size_t at) {
    return fmt::format("work-item ({}), though any order will do", readers[at]);
  };
  return {.name = fmt::format("n = {}", n),
          .arguments = {Input(in), Output{.any_order = true}, OutputCount{}, as_uint(n)},
          .items = {n},
          .local = {64},
          .expected = kept,
          .owner = owner};
}

const Registration keep_positive_exercise({
    .number = 13,
    .name = "keep_positive",
    .goal = "hand out places with an atomic",
    .lesson = "12_atomics",
    .parameters = {"global const float* in", "global float* out", "global uint* count", "uint n"},
    .sizes = {{64}, {320}, {1}, {97}, {100003}},
    .make_case = keep_positive_case,
    .hints = {"An item that keeps its value needs a place in `out` that no other item gets.",
              "atomic_inc returns what the counter held before. Reading the counter afterwards is "
              "too late: others have changed it.",
              "That passes. To be quick on a GPU, count in local memory first, and let one item of "
              "each group reserve room for all with atomic_add."},
});

}  // namespace
}  // namespace cltour::exercise
