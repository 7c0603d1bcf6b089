#include <CL/cl_half.h>

#include "numbers.hpp"
#include "support/report/mistake.hpp"

using namespace cltour;

namespace {

struct Options : CommonOptions {
  std::size_t size = 0;
  std::string mistake;
};

Options parse_options(int argc, char** argv) {
  Options options;
  CommandLine command_line(
      "cltour-numbers", "Measures what rounding does to sums and to formulas.",
      {"cltour-numbers --svg errors.svg", "cltour-numbers --mistake atomic-sum"});
  command_line.common(options, Draws::picture);
  command_line.count("--size", options.size,
                     "How many numbers to add (default: to suit the device)");
  command_line.choice("--mistake", options.mistake, {"atomic-sum", "half-total"}, "Make a mistake");
  command_line.parse(argc, argv);
  if (!options.mistake.empty() && !options.svg.empty())
    throw bad_input("--svg draws the right sums, which --mistake does not make: leave one out");
  return options;
}

struct Formula {
  const char *text, *kernel;
  bool is_relaxed;
  double (*exact)(double);
  std::optional<double> promised_ulp;
};

constexpr auto tenth = [](double x) { return x / 10; };
constexpr auto sine = [](double x) { return std::sin(x); };
constexpr auto exponential = [](double x) { return std::exp(x); };

// 0.1f is itself a little more than a tenth.
const std::vector<Formula> formulas = {{"x * 0.1f", "float_tenth", false, tenth, 1},
                                       {"x * 0.1", "double_tenth", false, tenth, 1},
                                       {"sin(x)", "sine", false, sine, 4},
                                       {"sin(x), relaxed", "sine", true, sine},
                                       {"native_sin(x)", "native_sine", false, sine},
                                       {"exp(x)", "exponential", false, exponential, 3},
                                       {"exp(x), relaxed", "exponential", true, exponential},
                                       {"native_exp(x)", "native_exponential", false, exponential}};

Verdict show_multiply_add(Report& report, const cl::CommandQueue& queue,
                          const cl::Program& program) {
  constexpr float a = 1 + 0x1p-12F;
  const auto [as_written, fused, apart] = multiply_add(queue, program, a, a, -1);
  report.say("  With a = 1 + 1/4096, a * a - 1 is {} if fused, and {} if not. This compiler {}.\n",
             fused, apart, as_written == fused ? "fuses" : "does not fuse");
  report.add({{"fuses", as_written == fused}});
  return {fused == 0x1p-11F + 0x1p-24F && apart == 0x1p-11F &&
              (as_written == fused || as_written == apart),
          "a * a - 1 is not rounded as it must be"};
}

Verdict show_formulas(Report& report, const Options& options, const cl::CommandQueue& queue) {
  const Progress progress("timing the formulas");
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  const std::array programs = {build_formulas(context, options.kernel("formulas.cl"), false),
                               build_formulas(context, options.kernel("formulas.cl"), true)};
  std::vector<Verdict> verdicts = {show_multiply_add(report, queue, programs[0])};

  const bool is_gpu = device_kind(device) == "GPU";
  const std::size_t side = suitable_side(device, is_gpu ? 1024 : 96);
  const cl_uint rounds = is_gpu ? 256 : 16;
  std::vector<float> x = random_floats(side * side, 3);
  for (float& one : x) one = 1.55F + 1.45F * one;
  const cl::Buffer in = buffer_from(context, x), out = buffer_from(context, x);

  Table table;
  const auto add_row = [&](const std::string& text, double ulp, std::optional<double> promised,
                           const Json& speed) {
    table.push_back({{"formula", text, "for x from 0.1 to 3"},
                     {"ulp", ulp, "worst error, ulp", "{:.1f}"},
                     {"promised_ulp", promised ? Json(*promised) : Json(), "at most", "{:.0f}"},
                     {"billions_a_second", speed, "billions a second", "{:.2f}"}});
    verdicts.push_back({ulp <= promised.value_or(std::numeric_limits<double>::max()),
                        fmt::format("{} is off by {:.1f} ulp", text, ulp)});
  };
  for (const Formula& formula : formulas) {
    cl::Kernel kernel = make_kernel(programs.at(formula.is_relaxed), formula.kernel);
    const double ulp = worst_ulp(x, evaluate(queue, kernel, x), formula.exact);
    set_args(kernel, in, out, rounds);
    const double ms =
        median_ms(queue, [&] { queue.enqueueNDRangeKernel(kernel, cl::NullRange, x.size()); });
    add_row(formula.text, ulp, formula.promised_ulp,
            static_cast<double>(x.size()) * rounds / ms / 1e6);
  }
  add_row("x, kept as a half",
          worst_ulp(x, through_halves(queue, programs[0], x), [](double v) { return v; }), 4096,
          nullptr);
  report.show_table("formulas", table);
  if (!contains(device.getInfo<CL_DEVICE_EXTENSIONS>(), "cl_khr_fp64"))
    report.say("  This device has no double, so it takes 0.1 for 0.1f.");
  verdicts.push_back(
      {true, "each sum repeats bit for bit, and every error that has a bound is within it"});
  return first_wrong(verdicts);
}

Verdict count_in_half(const Options& options, const cl::CommandQueue& queue) {
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  const std::size_t count = options.size == 0 ? 5000 : std::min<std::size_t>(options.size, 60'000);
  std::vector<cl_half> total(1);
  const cl::Buffer ones = buffer_from(context, std::vector<float>(count, 1)),
                   device_total = buffer_from(context, total);
  cl::Kernel kernel =
      make_kernel(build_formulas(context, options.kernel("formulas.cl"), false), "total_in_half");
  set_args(kernel, ones, static_cast<cl_uint>(count), device_total);
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1);
  queue.enqueueReadBuffer(device_total, CL_TRUE, 0, sizeof(cl_half), total.data());
  const float got = cl_half_to_float(total[0]);
  return {got == static_cast<float>(count), fmt::format("{} ones add up to {}", count, got)};
}

int explore(int argc, char** argv, Report& report) {
  const Options options = parse_options(argc, argv);
  pin_pocl_threads();
  const cl::Device device = select_device(options.device);
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  const std::size_t side =
      options.size != 0 ? 0 : suitable_side(device, device_kind(device) == "GPU" ? 8192 : 2048);
  const std::size_t count = options.size != 0 ? options.size : side * side;
  check_vectors_fit(3, count, device);
  report.show_device(device);
  if (options.mistake.empty()) {
    const Verdict sums = show_sums(report, options, queue, count);
    return report.show_verdict(first_wrong({sums, show_formulas(report, options, queue)}));
  }
  const bool is_atomic = options.mistake == "atomic-sum";
  const Verdict verdict =
      is_atomic ? show_atomic_sums(report, options, queue, count) : count_in_half(options, queue);
  explain_mistake(report,
                  is_atomic
                      ? "Each group added its sum to one total, with an atomic. No update is lost, "
                        "but the order changes from run to run, and with it the rounding."
                      : "The total was kept in a half. From 2048 on, the next half is 2 further, "
                        "so adding 1 rounds back down.",
                  MistakeKind::other, verdict);
  return report.show_verdict(
      verdict_on_mistake(verdict, is_atomic ? "the order of the groups never changed the rounding"
                                            : "the total stayed within 2048"));
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, explore);
}
