#include "fast_matmul.hpp"
#include "support/draw/bar_chart.hpp"

using namespace cltour;

namespace {

double gflops(const Operands& operands, const Result& result) {
  return 2e-6 * static_cast<double>(product(operands.shape())) / std::max(result.ms, 1e-6);
}

void draw_chart(const Problem& problem, const std::vector<Result>& results, const Table& table,
                const std::string& file) {
  BarChart chart{.labels = {"kernel"}, .value = "GFLOP/s"};
  for (const Result& result : results)
    chart.fills.push_back(fill_colour(static_cast<std::size_t>(result.step.made_for)));
  Svg svg;
  svg.text({0, 6},
           fmt::format("GFLOP/s on {}, {}", device_name(problem.device),
                       format_size(problem.operands.shape())),
           title_text);
  draw_bar_chart(svg, table, chart);
  svg.save(file);
}

}  // namespace

int show_results(Report& report, const Problem& problem, const std::vector<Result>& results,
                 const std::vector<Skipped>& skipped, const Options& options) {
  const Operands& operands = problem.operands;
  Table table;
  std::vector<Verdict> verdicts;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Result& result = results[i];
    const Step& step = result.step;
    const Verdict& verdict = result.check.verdict;
    const double rate = gflops(operands, result);
    const char* gain = i == 0 ? "" : "{:.2f}x";
    table.push_back(
        {{"kernel", step.name, "kernel"},
         {"", step.idea, "idea"},
         {"ms", result.ms, "ms", "{:.3f}"},
         {"gflops", rate, "GFLOP/s", rate < 1 ? "{:.3f}" : "{:.1f}"},
         {"", rate / gflops(operands, results[i == 0 ? 0 : i - 1]), "gain", gain},
         {"", rate / gflops(operands, results[0]), "in all", gain},
         {"max_error", result.check.max_error, "max error", "{:.1e}"},
         {"correct", correct_or_null(verdict), "", verdict.correct ? ShownAs{} : ShownAs{"WRONG"}},
         {"parameters", result.parameters}});
    verdicts.push_back(verdict.correct ? verdict : Verdict{false, step.name + ": " + verdict.text});
  }
  report.say("\n{}x{} times {}x{}; medians of {} after a warm-up", operands.m(), operands.k(),
             operands.k(), operands.n(), options.repeats);
  report.add({{"m", operands.m()}, {"k", operands.k()}, {"n", operands.n()}});
  report.show_table("results", table);
  Json not_run = Json::array();
  for (const auto& [kernel, reason] : skipped) {
    report.say("  Not run: {} ({})", kernel, reason);
    not_run.push_back({{"kernel", kernel}, {"reason", reason}});
  }
  report.add({{"skipped", not_run}});

  const Verdict verdict = first_wrong(verdicts);
  draw_chart(problem, results, table, options.svg);
  options.operands.save(report, problem.c, verdict);
  return report.show_verdict(verdict);
}
