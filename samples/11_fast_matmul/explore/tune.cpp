#include <optional>

#include "fast_matmul.hpp"

using namespace cltour;

namespace {

// A candidate that the driver refuses, as when it needs too many registers, only drops out.
std::optional<Result> try_candidate(const gemm::Variant& variant, Problem& problem,
                                    const Options& options) {
  const std::string name = gemm::format_parameters(variant.parameters);
  try {
    Result result = measure(variant, problem, options);
    say("  {:9.3f} ms  {}{}", result.ms, name, result.check.verdict.correct ? "" : "  WRONG");
    if (result.check.verdict.correct) return result;
  } catch (const cl::Error& error) {
    say("  {:>12}  {}: {}", "refused", name, error_name(error.err()));
  }
  return std::nullopt;
}

}  // namespace

void tune(const std::vector<const gemm::Step*>& steps, Problem& problem, const Options& options,
          gemm::Tuning& tuning) {
  const cl::Device& device = problem.device;
  const double budget_ms =
      1000.0 * static_cast<double>(options.tune_seconds) / static_cast<double>(steps.size());
  for (const gemm::Step* step : steps) {
    gemm::choose(*step, device);  // Throws if the device cannot run it.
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
    tuning[step->name] = winner->variant.parameters;
    say("The winner: {}", gemm::format_parameters(winner->variant.parameters));
  }
  save_tuning(tuning, device);
  say("Stored in {}", tuning_path(device).string());
}
