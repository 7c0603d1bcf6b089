#include <numeric>

#include "atomics.hpp"
#include "support/report/mistake.hpp"
#include "support/roofs/roofs.hpp"

using namespace cltour;

namespace {

struct Variant {
  std::string kernel;
  std::size_t numbers_an_item = 1;
  std::string feature;  ///< What it needs beyond OpenCL 1.2.
};

const std::vector<Variant> right_variants = {{"histogram_global"},
                                             {"histogram_local", per_item},
                                             {"sum_global"},
                                             {"sum_local", per_item},
                                             {"sum_sub_group", per_item, "sub-groups"},
                                             {"sum_work_group", per_item, "work-group functions"}};

struct Options : CommonOptions {
  std::size_t size = 0;
  std::string only, mistake;
};

Options parse_options(int argc, char** argv) {
  Options options;
  CommandLine command_line("cltour-atomics",
                           "Makes a histogram and a sum, with fewer and fewer atomics.",
                           {"cltour-atomics", "cltour-atomics --size 268435456 --kernel sum_local",
                            "cltour-atomics --mistake lost-updates --svg lost.svg"});
  command_line.common(options, Draws::picture);
  command_line.count("--size", options.size,
                     "Numbers to count and add (default: to suit the device)");
  std::vector<std::string> names(right_variants.size());
  std::ranges::transform(right_variants, names.begin(), &Variant::kernel);
  command_line.choice("--kernel", options.only, names, "Run only this one");
  command_line.choice("--mistake", options.mistake, {"lost-updates", "not-cleared"},
                      "Make a mistake");
  command_line.parse(argc, argv);
  if (!options.only.empty() && options.mistake == "lost-updates")
    throw bad_input("--mistake lost-updates has kernels of its own: leave out --kernel");
  return options;
}

std::vector<Variant> chosen_variants(const Options& options) {
  if (options.mistake == "lost-updates") return {{"histogram_lost_updates"}, {"sum_lost_updates"}};
  if (options.only.empty()) return right_variants;
  return {*std::ranges::find(right_variants, options.only, &Variant::kernel)};
}

struct Input {
  Numbers numbers;
  std::vector<cl_uint> histogram = std::vector<cl_uint>(bins), sum = {0};
};

// Each number is the mean of two random ones, so the middle bins are the busiest.
Input make_input(const cl::Context& context, std::size_t count) {
  Input input;
  std::vector<cl_uint> values(count);
  std::uint64_t state = 1;
  const auto half_of_random = [&state] {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return static_cast<cl_uint>(state >> 33);
  };
  for (cl_uint& value : values) {
    value = half_of_random() + half_of_random();
    ++input.histogram[value >> 24];
    input.sum[0] += value;
  }
  input.numbers = {buffer_from(context, values, CL_MEM_READ_ONLY), count};
  return input;
}

// As many numbers as the slowest kernel takes in a moment, up to 1 GiB on a GPU.
std::size_t choose_count(const cl::CommandQueue& queue, const cl::Program& histograms) {
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  const std::size_t most =
      std::min<std::size_t>(device_kind(device) == "GPU" ? 1 << 28 : 1 << 22,
                            device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>() / sizeof(cl_uint));
  std::size_t count = 1 << 12;
  for (; 4 * count <= most; count *= 4) {
    const Input input = make_input(queue.getInfo<CL_QUEUE_CONTEXT>(), count);
    const Tally tally = prepare(histograms, "histogram_global", input.numbers, 1, bins);
    if (median_ms(queue, [&] { enqueue(queue, tally); }) > 50) break;
  }
  return count;
}

Result measure(const cl::CommandQueue& queue, const cl::Program& program, const Variant& variant,
               const Input& input, const Options& options) {
  const Progress progress("timing " + variant.kernel);
  Result result{.kernel = variant.kernel,
                .expected = variant.kernel.starts_with("sum") ? input.sum : input.histogram};
  const Tally tally = prepare(program, variant.kernel, input.numbers, variant.numbers_an_item,
                              result.expected.size());
  result.ms = median_ms(queue, [&] { enqueue(queue, tally); });
  result.gb_s = static_cast<double>(input.numbers.count * sizeof(cl_uint)) / result.ms / 1e6;
  if (options.mistake == "not-cleared")
    queue.enqueueNDRangeKernel(tally.kernel, cl::NullRange, tally.global, tally.local);
  result.counters = read_counters(queue, tally);
  return result;
}

Verdict check(const Result& result) {
  const auto [got, wanted] = std::ranges::mismatch(result.counters, result.expected);
  if (got == result.counters.end()) return {true, "every result matches the host's"};
  if (result.expected.size() == 1)
    return {false, fmt::format("{} should give {} and gives {}", result.kernel, *wanted, *got)};
  const auto total = [](const std::vector<cl_uint>& counts) {
    return std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
  };
  return {false, fmt::format("{} counted {} of {} numbers; bin {} should be {} and is {}",
                             result.kernel, total(result.counters), total(result.expected),
                             got - result.counters.begin(), *wanted, *got)};
}

std::string why_hidden(const std::string& mistake) {
  return mistake == "lost-updates" ? "no two items happened to update a counter at the same moment"
                                   : "the second launch changed no counter";
}

const char* explanation_of(const std::string& mistake) {
  return mistake == "lost-updates"
             ? "With no atomic, two items can read the same value, and one update is lost."
             : "Each kernel ran once more with no fill before it, and added to its last result.";
}

int show_results(Report& report, const cl::Device& device, const std::vector<Result>& results,
                 double copy_speed, const std::vector<Variant>& lacking, const Options& options) {
  Table table;
  std::vector<Verdict> verdicts;
  for (const Result& result : results) {
    verdicts.push_back(options.mistake.empty()
                           ? check(result)
                           : verdict_on_mistake(check(result), why_hidden(options.mistake)));
    table.push_back({{"kernel", result.kernel, "kernel"},
                     {"ms", result.ms, "ms", "{:.3f}"},
                     {"gb_s", result.gb_s, "GB/s", "{:.1f}"},
                     {"", result.gb_s / copy_speed, "of the copy", "{:.3f}x"},
                     result_field(verdicts.back())});
  }
  report.say("{} numbers, {}. A copy of them moves {:.1f} GB/s.\n", options.size,
             format_bytes(options.size * sizeof(cl_uint)), copy_speed);
  report.add({{"size", options.size}, {"copy_gb_s", copy_speed}});
  report.show_table("results", table);
  if (!lacking.empty()) report.say("");
  Json skipped = Json::array();
  for (const Variant& variant : lacking) {
    report.say("No {}: the driver does not offer {}.", variant.kernel, variant.feature);
    skipped.push_back(variant.kernel);
  }
  report.add({{"skipped", skipped}});
  const Verdict verdict = first_wrong(verdicts);
  if (!options.mistake.empty())
    explain_mistake(
        report, explanation_of(options.mistake),
        options.mistake == "lost-updates" ? MistakeKind::race_in_kernel : MistakeKind::other,
        verdict);
  draw_results(device, results, table, copy_speed, options.svg);
  return report.show_verdict(verdict);
}

int explore(int argc, char** argv, Report& report) {
  Options options = parse_options(argc, argv);
  pin_pocl_threads();
  const cl::Device device = select_device(options.device);
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  const cl::Program histograms =
      build_with_newest_language(context, options.kernel("histogram.cl"));
  const cl::Program sums = build_with_newest_language(context, options.kernel("atomic_sum.cl"));

  std::vector<Variant> variants, lacking;
  for (const Variant& variant : chosen_variants(options))
    (variant.feature.empty() || has_kernel(sums, variant.kernel) ? variants : lacking)
        .push_back(variant);
  if (variants.empty())
    throw Error(
        Failure::unsupported,
        fmt::format("{} needs {}, which the driver of {} does not offer. sum_local runs anywhere",
                    options.only, lacking[0].feature, device_name(device)));

  if (options.size == 0) options.size = choose_count(queue, histograms);
  check_vectors_fit(3, options.size, device);
  report.show_device(device);
  const Input input = make_input(context, options.size);
  std::vector<Result> results;
  for (const Variant& variant : variants) {
    const cl::Program& program = variant.kernel.starts_with("sum") ? sums : histograms;
    results.push_back(measure(queue, program, variant, input, options));
  }
  return show_results(report, device, results,
                      measure_copy(queue, options.kernel_folder(), options.size).first.gb_s(),
                      lacking, options);
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, explore);
}
