#include "fast_matmul.hpp"
#include "gemm/multiplier.hpp"
#include "support/matrix/tuning_file.hpp"

using namespace cltour;

namespace {

Options parse_options(int argc, char** argv) {
  std::vector<std::string> names = {"all", "best"};
  for (const gemm::Step& step : gemm::steps()) names.push_back(step.name);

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

// Adds the steps that cannot run here to `problem.skipped`.
std::vector<gemm::Variant> variants_to_run(Problem& problem, const Options& options) {
  const cl::CommandQueue& queue = problem.product.queue;
  const std::vector<float>&a = problem.operands.a.values, &b = problem.operands.b.values;
  const Tuning tuning = load_tuning(problem.device, gemm::check_tuning);
  if (options.kernel_name == "best")
    return {gemm::choose_best(queue, options.kernel("gemm"), tuning, problem.operands.k(), a, b)};
  const bool all = options.kernel_name == "all";
  std::vector<gemm::Variant> variants;
  for (const gemm::Step& step : gemm::steps()) {
    if (!all && step.name != options.kernel_name) continue;
    const Progress progress("building " + step.name);
    std::string reason = all ? gemm::reason_against(step, problem.device, a, b) : "";
    try {
      if (reason.empty())
        variants.push_back(gemm::choose(step, queue, options.kernel("gemm"), tuning));
    } catch (const Error& error) {
      if (error.failure() != Failure::unsupported) throw;
      reason = error.what();
    }
    if (reason.empty()) continue;
    if (!all)
      throw Error(
          Failure::unsupported,
          fmt::format("{} cannot run {} ({})", device_name(problem.device), step.name, reason));
    problem.skipped.push_back({{"kernel", step.name}, {"reason", reason}});
  }
  return variants;
}

Result checked(const gemm::Plan& plan, double ms, Problem& problem) {
  const Product& p = problem.product;
  problem.c = {p.m, p.n, download(p)};
  return {plan, ms, check_product(problem.operands, problem.c)};
}

// Lets the library launch the kernels.
Result measure(gemm::Multiplier& multiplier, Problem& problem, const Options& options) {
  const Product& p = problem.product;
  const gemm::Product product =
      gemm::checked_product({p.a, p.m, p.k}, {p.b, p.k, p.n}, {p.c, p.m, p.n});
  const double ms = warm_median(options.repeats, [&] {
    p.queue.enqueueFillBuffer(p.c, poison_bits, 0, sizeof(float) * p.m * p.n);
    const Timer timer;
    const std::vector<cl::Event> events = multiplier.enqueue(p.queue, product);
    return timer.ms(events.front(), events.back());
  });
  return checked(multiplier.plan(product), ms, problem);
}

// Builds, times and verifies one step.
Result measure(const gemm::Variant& variant, Problem& problem, const Options& options) {
  const Progress progress(variant.step->name);
  const Product& p = problem.product;
  const gemm::Plan plan = gemm::plan_of(variant);
  const gemm::Target target = gemm::target_for(problem.device);
  const gemm::Shape shape{p.m, p.k, p.n};
  // Padding can make a thin matrix a hundred times larger. The library then packs it in blocks.
  if (const auto& packing = plan.layout.packing;
      packing && gemm::block_for(*packing, shape, target) != gemm::first_slab(*packing, shape)) {
    gemm::Multiplier multiplier(p.context, target, options.kernel("gemm"));
    multiplier.follow(plan);
    return measure(multiplier, problem, options);
  }
  Job job = build_step(p, options.kernel("gemm"), plan.kernel, plan.parameters);
  return checked(plan, warm_median(options.repeats, [&] { return multiply(job); }), problem);
}

// The best kernel for this shape is the one that the library chooses.
Result measure_best(Problem& problem, const Options& options) {
  const Progress progress("best");
  const Operands& operands = problem.operands;
  gemm::Target target =
      gemm::target_for(problem.device, load_tuning(problem.device, gemm::check_tuning));
  target.tensor_cores = gemm::reason_against(gemm::step_named("tensor-cores"), problem.device,
                                             operands.a.values, operands.b.values)
                            .empty();
  gemm::Multiplier multiplier(problem.product.context, target, options.kernel("gemm"));
  return measure(multiplier, problem, options);
}

// A candidate that does not build or launch, as when it needs too many registers, only drops out.
std::optional<Result> try_candidate(const gemm::Variant& variant, Problem& problem,
                                    const Options& options) {
  const std::string name = gemm::format_parameters(variant.parameters);
  try {
    gemm::build_variant(variant, problem.product.queue, options.kernel("gemm"));
    Result result = measure(variant, problem, options);
    say("  {:9.3f} ms  {}{}", result.ms, name, result.check.verdict.correct ? "" : "  WRONG");
    if (result.check.verdict.correct) return result;
  } catch (const cl::Error& error) {
    say("  {:>12}  {}: {}", "refused", name, error_name(error.err()));
  } catch (const Error& error) {
    if (error.failure() == Failure::system) throw;
    say("  {:>12}  {}: {}", "refused", name, split(error.what(), '\n')[0]);
  }
  return std::nullopt;
}

// Tries other parameters for the steps, and stores the fastest that are right.
void tune(std::vector<gemm::Variant>& variants, Problem& problem, const Options& options) {
  const cl::Device& device = problem.device;
  const double budget_ms =
      1000.0 * static_cast<double>(options.tune_seconds) / static_cast<double>(variants.size());
  Tuning winners;
  for (gemm::Variant& variant : variants) {
    const gemm::Step* step = variant.step;
    const std::vector<gemm::Parameters> candidates = gemm::fitting_parameters(*step, device);
    say("\nTuning {}: {} candidates", step->name, candidates.size());

    std::optional<Result> winner;
    const Stopwatch spent;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      if (spent.ms() > budget_ms) {
        say("  The time budget ran out after {}; --budget allows more.", i);
        break;
      }
      const std::optional<Result> result = try_candidate({step, candidates[i]}, problem, options);
      if (result && (!winner || result->ms < winner->ms)) winner = result;
    }
    if (!winner) {
      throw Error(Failure::wrong_result,
                  fmt::format("no candidate for {} gave the right product, so nothing was stored",
                              step->name));
    }
    variant.parameters = winner->plan.parameters;
    winners[step->name] = variant.parameters;
    say("The winner: {}", gemm::format_parameters(variant.parameters));
  }
  save_tuning(winners, device, gemm::check_tuning);
  say("Stored in {}", tuning_path(device).string());
}

}  // namespace

int main(int argc, char** argv) try {
  const Options options = parse_options(argc, argv);
  pin_pocl_threads();
  const cl::Device device = select_device(options.device);
  protect_input("the tuning file", tuning_path(device));
  if (options.tune) declare_output("--tune", tuning_path(device));
  say_device(device);
  Problem problem{device, options.operands.load(device, default_shape(device, options))};
  const Operands& operands = problem.operands;
  problem.product =
      upload(device, operands.a.values, operands.b.values, static_cast<cl_uint>(operands.m()),
             static_cast<cl_uint>(operands.k()), static_cast<cl_uint>(operands.n()));

  if (options.kernel_name == "best" && !options.tune)
    return report(problem, {measure_best(problem, options)}, options);
  std::vector<gemm::Variant> variants = variants_to_run(problem, options);
  if (options.tune) tune(variants, problem, options);
  std::vector<Result> results(variants.size());
  for (std::size_t i = 0; i < variants.size(); ++i)
    results[i] = measure(variants[i], problem, options);
  return report(problem, results, options);
} catch (...) {
  return report_failure();
}
