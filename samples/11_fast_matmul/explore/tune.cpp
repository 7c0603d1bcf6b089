// The search behind --tune.
#include "fast_matmul.hpp"

using namespace cltour;

namespace {

// A candidate that does not build or launch, as when it needs too many registers, only drops out.
std::optional<double> time_if_right(const Report& report, const Search& search,
                                    const gemm::Parameters& sizes) {
  const std::string name = gemm::format_parameters(sizes);
  try {
    const Result result = search.measure(sizes);
    report.say("  {:9.3f} ms  {}{}", result.ms, name,
               result.check.verdict.correct ? "" : "  WRONG");
    if (result.check.verdict.correct) return result.ms;
  } catch (const cl::Error& error) {
    report.say("  {:>12}  {}: {}", "refused", name, error_name(error.err()));
  } catch (const Error& error) {
    if (error.failure() == Failure::system) throw;
    report.say("  {:>12}  {}: {}", "refused", name, split(error.what(), '\n')[0]);
  }
  return std::nullopt;
}

gemm::Parameters winner_of(const Report& report, const Search& search, double budget_ms) {
  report.say("\nTuning {}: {} candidates", search.kernel, search.candidates.size());
  const gemm::Parameters* winner = nullptr;
  double least_ms = 0;
  const Stopwatch spent;
  for (std::size_t i = 0; i < search.candidates.size(); ++i) {
    if (spent.ms() > budget_ms) {
      report.say("  The time budget ran out after {}; --budget allows more.", i);
      break;
    }
    const std::optional<double> ms = time_if_right(report, search, search.candidates[i]);
    if (ms && (!winner || *ms < least_ms)) winner = &search.candidates[i], least_ms = *ms;
  }
  if (!winner) {
    throw Error(Failure::wrong_result,
                fmt::format("no candidate for {} gave the right product, so nothing was stored",
                            search.kernel));
  }
  report.say("The winner: {}", gemm::format_parameters(*winner));
  return *winner;
}

}  // namespace

Tuning tune(const Report& report, const std::vector<Search>& searches, const cl::Device& device,
            const Options& options) {
  const double budget_ms =
      1000.0 * static_cast<double>(options.tune_seconds) / static_cast<double>(searches.size());
  Tuning winners;
  for (const Search& search : searches)
    winners[search.kernel] = winner_of(report, search, budget_ms);
  save_tuning(winners, device, gemm::check_tuning);
  report.say("Stored in {}", tuning_path(device).string());
  return winners;
}
