// The search behind --tune.
#include "fast_matmul.hpp"
#include "support/tuning/tuning_file.hpp"

using namespace cltour;

namespace {

// A candidate that does not build or launch, as when it needs too many registers, only drops out.
std::optional<double> time_if_right(const Report& report,
                                    const std::function<Result(const Parameters&)>& measure,
                                    const Parameters& sizes) try {
  const Result result = measure(sizes);
  report.say("  {:9.3f} ms  {}{}", result.ms, format_parameters(sizes),
             result.check.verdict.correct ? "" : "  WRONG");
  return result.check.verdict.correct ? std::optional(result.ms) : std::nullopt;
} catch (const Error& error) {
  if (error.failure() == Failure::system) throw;
  report.say("  {:>12}  {}: {}", "refused", format_parameters(sizes), split(error.what(), '\n')[0]);
  return std::nullopt;
}

}  // namespace

Parameters tune(const Report& report, const std::string& kernel, const cl::Device& device,
                double budget_seconds, const std::function<Result(const Parameters&)>& measure) {
  const std::vector<Parameters> all = candidates(kernel, device);
  report.say("\nTuning {}: {} candidates", kernel, all.size());
  const Parameters* winner = nullptr;
  double least_ms = 0;
  const Stopwatch spent;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (winner && spent.ms() > 1000 * budget_seconds) {
      report.say("  The time budget ran out after {}; --budget allows more.", i);
      break;
    }
    const std::optional<double> ms = time_if_right(report, measure, all[i]);
    if (ms && (!winner || *ms < least_ms)) winner = &all[i], least_ms = *ms;
  }
  if (!winner) {
    throw Error(
        Failure::wrong_result,
        fmt::format("no candidate for {} gave the right product, so nothing was stored for it",
                    kernel));
  }
  report.say("The winner: {}", format_parameters(*winner));
  save_tuning({{kernel, *winner}}, device, candidates);
  report.say("Stored in {}", tuning_path(device).string());
  return *winner;
}
