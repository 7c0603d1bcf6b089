#include "fast_matmul.hpp"
#include "support/tuning/tuning_file.hpp"

using namespace cltour;

namespace {

Options parse_options(int argc, char** argv) {
  std::vector<std::string> names = {"all", "best"};
  for (const Step& step : steps()) names.push_back(step.name);

  Options options;
  CommandLine command_line(
      "cltour-fast-matmul", "Multiplies matrices with ever faster kernels.",
      {"cltour-fast-matmul --svg ladder.svg",
       "cltour-fast-matmul --kernel best -m 2000 -k 3000 -n 1000",
       "cltour-fast-matmul --a a.npy --b b.npy --out c.npy", "cltour-fast-matmul --tune"});
  command_line.common(options, Draws::picture);
  options.operands.add_shape_to(command_line);
  command_line.choice("--kernel", options.kernel_name, names,
                      "Default all, or best with files or --tune");
  command_line.count("--repeat", options.repeats, "Timed runs of each kernel", 10000);
  command_line.flag("--tune", options.tune, "Search for the best tile sizes, and keep them");
  command_line.count("--budget", options.tune_seconds,
                     "Seconds after which --tune starts no new candidate");
  options.operands.add_files_to(command_line);
  command_line.parse(argc, argv);

  const bool wants_an_answer = options.tune || !options.operands.a_file.empty();
  if (options.kernel_name.empty()) options.kernel_name = wants_an_answer ? "best" : "all";
  return options;
}

Shape default_shape(const cl::Device& device, const Options& options) {
  if (!options.operands.needs_defaults()) return {};
  std::size_t side = options.kernel_name == "best" ? 1024 : 500;
  if (device_kind(device) == "GPU")
    side = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>() >= 100 ? 4096 : 1024;
  side = suitable_side(device, side);
  return {side, side, side};
}

// With its tuned sizes, or else the first that build and fit the device.
Result measure_first_fit(const Step& step, const Gemm::Tuning& tuning, Problem& problem) {
  if (const std::string reason = reason_against(step, problem.device); !reason.empty())
    throw Error(Failure::unsupported, reason);
  std::vector<Parameters> all = candidates(step.name, problem.device);
  if (tuning.contains(step.name)) all.insert(all.begin(), tuning.at(step.name));
  for (std::size_t i = 0;; ++i) {
    try {
      return measure_step(step, all[i], problem);
    } catch (const Error& error) {
      if (error.failure() == Failure::system || i + 1 == all.size()) throw;
    }
  }
}

int run_steps(Report& report, const std::vector<Step>& wanted, const Gemm::Tuning& tuning,
              Problem& problem, const Options& options) {
  std::vector<Result> results;
  std::vector<Skipped> skipped;
  for (const Step& step : wanted) {
    try {
      results.push_back(measure_first_fit(step, tuning, problem));
    } catch (const Error& error) {
      if (error.failure() != Failure::unsupported) throw;
      skipped.push_back({step.name, error.what()});
      continue;
    }
    if (!options.tune) continue;
    const auto measure = [&](const Parameters& sizes) {
      return measure_step(step, sizes, problem);
    };
    const double seconds =
        static_cast<double>(options.tune_seconds) / static_cast<double>(wanted.size());
    results.back() = measure(tune(report, step.name, problem.device, seconds, measure));
  }
  if (results.empty()) {
    throw Error(Failure::unsupported,
                fmt::format("{} cannot run {} ({})", device_name(problem.device), skipped[0].kernel,
                            skipped[0].reason));
  }
  return show_results(report, problem, results, skipped, options);
}

int run_best(Report& report, Gemm::Tuning tuning, Problem& problem, const Options& options) {
  if (options.tune) {
    const Gemm::Choice choice = choice_of_best(tuning, problem);
    if (!choice.is_tunable) {
      const Step& last = *std::find_if(steps().rbegin(), steps().rend(), [&](const Step& step) {
        return reason_against(step, problem.device).empty();
      });
      note(
          fmt::format("for this shape best runs {}, with sizes that tuning does not change. The "
                      "step {} is tuned instead",
                      choice.kernel, last.name));
      return run_steps(report, {last}, tuning, problem, options);
    }
    tuning[choice.kernel] =
        tune(report, choice.kernel, problem.device, static_cast<double>(options.tune_seconds),
             [&](const Parameters& sizes) {
               return measure_best({{choice.kernel, sizes}}, problem);
             });
  }
  return show_results(report, problem, {measure_best(tuning, problem)}, {}, options);
}

int explore(int argc, char** argv, Report& report) {
  const Options options = parse_options(argc, argv);
  pin_pocl_threads();
  const cl::Device device = select_device(options.device);
  protect_input("the tuning file", tuning_path(device));
  if (options.tune) declare_output("--tune", tuning_path(device));
  report.show_device(device);
  if (const std::string remark = timer_note(device); !remark.empty()) note(remark);
  Problem problem{device, options.operands.load(device, default_shape(device, options)),
                  options.kernel("gemm"), options.repeats};
  const Gemm::Tuning tuning = load_tuning(device, candidates);
  if (options.kernel_name == "best") return run_best(report, tuning, problem, options);

  std::vector<Step> wanted = steps();
  if (options.kernel_name != "all")
    std::erase_if(wanted, [&](const Step& step) { return step.name != options.kernel_name; });
  return run_steps(report, wanted, tuning, problem, options);
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, explore);
}
