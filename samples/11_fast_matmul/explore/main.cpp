#include "fast_matmul.hpp"
#include "gemm/multiplier.hpp"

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

Tuning stored_tuning(const Problem& problem) {
  return load_tuning(problem.device, gemm::check_tuning);
}

// Adds the steps that cannot run here to `problem.skipped`.
std::vector<gemm::Variant> variants_to_run(Problem& problem, const Options& options) {
  const cl::CommandQueue& queue = problem.product.queue;
  const Tuning tuning = stored_tuning(problem);
  if (options.kernel_name == "best")
    return {gemm::choose_best(queue, options.kernel("gemm"), tuning)};
  const bool all = options.kernel_name == "all";
  std::vector<gemm::Variant> variants;
  for (const gemm::Step& step : gemm::steps()) {
    if (!all && step.name != options.kernel_name) continue;
    const Progress progress("building " + step.name);
    std::string reason = all ? gemm::reason_against(step, problem.device) : "";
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

gemm::Product library_product(const Product& p) {
  return gemm::checked_product({p.a, p.m, p.k}, {p.b, p.k, p.n}, {p.c, p.m, p.n});
}

// Lets the library launch the kernels.
Result measure(gemm::Multiplier& multiplier, Problem& problem, const Options& options) {
  const Product& p = problem.product;
  const gemm::Product product = library_product(p);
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
gemm::Multiplier best_multiplier(const Problem& problem, const Options& options,
                                 const Tuning& tuning) {
  return {problem.product.context, gemm::target_for(problem.device, tuning),
          options.kernel("gemm")};
}

Result measure_best(Problem& problem, const Options& options, const Tuning& tuning) {
  const Progress progress("best");
  gemm::Multiplier multiplier = best_multiplier(problem, options, tuning);
  return measure(multiplier, problem, options);
}

std::string kernel_of_best(const Problem& problem, const Options& options) {
  const Progress progress("building best");
  const gemm::Plan plan = best_multiplier(problem, options, stored_tuning(problem))
                              .plan(library_product(problem.product));
  return plan.parameters.contains("WGMMA") ? plan.kernel + " with wgmma" : plan.kernel;
}

Search direct_search(Problem& problem, const Options& options) {
  return {"cpu-direct", gemm::cpu_direct_candidates(gemm::target_for(problem.device)),
          [&](const gemm::Parameters& sizes) {
            return measure_best(problem, options, {{"cpu-direct", sizes}});
          }};
}

Search step_search(const gemm::Step& step, Problem& problem, const Options& options) {
  return {step.name, gemm::fitting_parameters(step, problem.device),
          [&](const gemm::Parameters& sizes) {
            gemm::build_variant({&step, sizes}, problem.product.queue, options.kernel("gemm"));
            return measure({&step, sizes}, problem, options);
          }};
}

void tune_steps(std::vector<gemm::Variant>& variants, Problem& problem, const Options& options) {
  std::vector<Search> searches(variants.size());
  for (std::size_t i = 0; i < variants.size(); ++i)
    searches[i] = step_search(*variants[i].step, problem, options);
  const Tuning winners = tune(searches, problem.device, options);
  for (gemm::Variant& variant : variants) variant.parameters = winners.at(variant.step->name);
}

}  // namespace

int main(int argc, char** argv) try {
  const Options options = parse_options(argc, argv);
  pin_pocl_threads();
  const cl::Device device = select_device(options.device);
  protect_input("the tuning file", tuning_path(device));
  if (options.tune) declare_output("--tune", tuning_path(device));
  say_device(device);
  if (const std::string remark = timer_note(device); !remark.empty()) note(remark);
  Problem problem{device, options.operands.load(device, default_shape(device, options))};
  const Operands& operands = problem.operands;
  problem.product =
      upload(device, operands.a.values, operands.b.values, static_cast<cl_uint>(operands.m()),
             static_cast<cl_uint>(operands.k()), static_cast<cl_uint>(operands.n()));

  const bool best = options.kernel_name == "best";
  if (best && !options.tune)
    return report(problem, {measure_best(problem, options, stored_tuning(problem))}, options);
  const std::string chosen = best ? kernel_of_best(problem, options) : "";
  if (chosen == "cpu-direct" && operands.n() >= gemm::least_tuned_n) {
    const Tuning winner = tune({direct_search(problem, options)}, device, options);
    return report(problem, {measure_best(problem, options, winner)}, options);
  }

  std::vector<gemm::Variant> variants = variants_to_run(problem, options);
  if (best && chosen != variants[0].step->name) {
    note(
        fmt::format("for this shape best runs {}, with sizes that tuning does not change. The step "
                    "{} is tuned instead",
                    chosen, variants[0].step->name));
  }
  if (options.tune) tune_steps(variants, problem, options);
  std::vector<Result> results(variants.size());
  for (std::size_t i = 0; i < variants.size(); ++i)
    results[i] = measure(variants[i], problem, options);
  return report(problem, results, options);
} catch (...) {
  return report_failure();
}
