#include "fast_matmul.hpp"

using namespace cltour;

namespace {

double gflops(const Operands& operands, const Result& result) {
  return 2e-6 * static_cast<double>(product(operands.shape())) / std::max(result.ms, 1e-6);
}

// A slow device would otherwise show 0.0.
int decimals(double rate) {
  return rate < 1 ? 3 : 1;
}

void draw_chart(const cl::Device& device, const Operands& operands,
                const std::vector<Result>& results, const std::string& file) {
  double fastest = 0;
  for (const Result& result : results) fastest = std::max(fastest, gflops(operands, result));
  Svg svg;
  svg.text({0, 6},
           fmt::format("GFLOP/s on {}, {}", device_name(device), format_size(operands.shape())),
           title_text);
  double y = 28;
  for (const Result& result : results) {
    const double rate = gflops(operands, result);
    const double width = std::max(1.0, 480 * rate / fastest);
    svg.text({115, y + 11}, result.step.name, {.anchor = "end"});
    svg.box({125, y}, width, 22, fill_colour(static_cast<std::size_t>(result.step.made_for)));
    svg.text({131 + width, y + 11}, fmt::format("{:.{}f}{}", rate, rate < 100 ? decimals(rate) : 0,
                                                result.check.verdict.correct ? "" : " WRONG"));
    y += 28;
  }
  svg.save(file);
}

}  // namespace

int report(const Problem& problem, const std::vector<Result>& results,
           const std::vector<Skipped>& skipped, const Options& options) {
  const cl::Device& device = problem.device;
  const Operands& operands = problem.operands;
  Table table = {{"kernel", "idea", "ms", "GFLOP/s", "gain", "in all", "max error", ""}};
  std::vector<Verdict> verdicts;
  Json entries = Json::array();
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Result& result = results[i];
    const Step& step = result.step;
    const Verdict& verdict = result.check.verdict;
    const double rate = gflops(operands, result);
    const auto gain_over = [&](const Result& other) {
      return i == 0 ? "" : fmt::format("{:.2f}x", rate / gflops(operands, other));
    };
    table.push_back({step.name, step.idea, fmt::format("{:.3f}", result.ms),
                     fmt::format("{:.{}f}", rate, decimals(rate)),
                     gain_over(results[i == 0 ? 0 : i - 1]), gain_over(results[0]),
                     fmt::format("{:.1e}", result.check.max_error),
                     verdict.correct ? "" : "WRONG"});
    verdicts.push_back(verdict.correct ? verdict : Verdict{false, step.name + ": " + verdict.text});
    entries.push_back({{"kernel", step.name},
                       {"ms", result.ms},
                       {"gflops", rate},
                       {"max_error", result.check.max_error},
                       {"correct", correct_or_null(verdict)},
                       {"parameters", result.parameters}});
  }
  say("\n{}x{} times {}x{}; medians of {} after a warm-up", operands.m(), operands.k(),
      operands.k(), operands.n(), options.repeats);
  say_table(table, "llrrrrrl");
  Json not_run = Json::array();
  for (const auto& [kernel, reason] : skipped) {
    say("  Not run: {} ({})", kernel, reason);
    not_run.push_back({{"kernel", kernel}, {"reason", reason}});
  }

  const Verdict verdict = first_wrong(verdicts);
  draw_chart(device, operands, results, options.svg);
  options.operands.save(problem.c, verdict);
  return conclude(device, verdict,
                  {{"m", operands.m()},
                   {"k", operands.k()},
                   {"n", operands.n()},
                   {"results", entries},
                   {"skipped", not_run}});
}
