#include "explanations.hpp"
#include "lesson.hpp"
#include "support/cli/run_self.hpp"
#include "support/support.hpp"

using namespace cltour;

namespace {

struct Options : CommonOptions {
  std::string name;
  bool fixed = false;
  bool in_this_process = false;
};

// An OpenCL error is a symptom like any other.
Verdict observe(Mistake mistake, bool fixed, const cl::Device& device, const Options& options) try {
  if (is_simulator(device) && mistake.rows > 100) mistake.rows = mistake.cols = 4;
  const Result result = run_mistake(mistake, fixed, device, options.kernel("debugging.cl"));
  Verdict verdict = compare(result.output, result.expected, 1);
  if (verdict.correct && result.true_ms > 0) {
    // The two clocks need not tick at exactly the same rate.
    return {result.measured_ms > 0.9 * result.true_ms,
            fmt::format("the host measured {:.3f} ms for a kernel that ran for {:.3f} ms",
                        result.measured_ms, result.true_ms)};
  }
  if (mistake.name != "swapped-axes" || mistake.rows == mistake.cols) return verdict;
  mistake.rows = mistake.cols = 8;
  const bool square = observe(mistake, fixed, device, options).correct;
  return {square && verdict.correct,
          fmt::format("8x8 is {}, and at 6x10 {}", square ? "right" : "wrong", verdict.text)};
} catch (const cl::Error& error) {
  return {false, describe(error)};
}

// On a CPU device a kernel shares our memory, so one that leaves its buffer can take us with it.
Verdict observe_in_child(const Options& options) {
  const ChildRun child =
      run_self(options, {options.name, "--in-this-process"}, {.time_limit_s = 30});
  if (child.timed_out) return {false, "the program hung"};
  if (!child.signal.empty()) return {false, "the program crashed: " + child.signal};
  if (!child.report.contains("verdict")) return {false, "the program was stopped:\n" + child.err};
  return {child.exit_code == 0, child.report["verdict"]};
}

constexpr std::array<std::pair<const char*, const char*>, 4> cell_kinds = {
    {{"right", "#bfe6c3"},
     {"NaN (poison)", "#ffffff"},
     {"zero, or nearly", "#fbd5a5"},
     {"another number", "#f08c8c"}}};

std::size_t cell_kind(float value, float expected) {
  if (value == expected) return 0;
  if (std::isnan(value)) return 1;
  return std::abs(value) < 1e-6 ? 2 : 3;
}

// The output of each mistake that leaves a pattern in it, a cell for each element. Those with a gap
// get a row of their own.
void draw_patterns(const std::vector<Mistake>& mistakes, const cl::Device& device,
                   const Options& options) {
  constexpr double cell = 14;
  Svg svg;
  for (std::size_t i = 0; i < cell_kinds.size(); ++i)
    svg.cell({120 * static_cast<double>(i), 0}, 112, 20, cell_kinds[i].second, cell_kinds[i].first);
  std::array<Point, 2> next = {Point{0, 86}, Point{0, 240}};
  for (const Mistake& mistake : mistakes) {
    if (!explanations.at(mistake.name).leaves_pattern) continue;
    const Result result =
        run_mistake(mistake, options.fixed, device, options.kernel("debugging.cl"));
    const std::size_t nans =
        std::ranges::count_if(result.output, [](float x) { return std::isnan(x); });
    const bool has_gap = nans > result.output.size() / 4;
    Point& at = next[has_gap];
    if (at.x == 0 && !options.fixed) {
      svg.text({0, at.y - 36},
               has_gap ? "A neat part was never written: suspect the launch or the guard"
                       : "It was written, but wrongly: suspect the data or an argument",
               title_text);
    }
    svg.text({at.x, at.y - 12}, mistake.name);
    for (cl_uint i = 0; i < result.output.size(); ++i) {
      const cl_uint row = i / mistake.cols;
      svg.box({at.x + cell * (i % mistake.cols), at.y + cell * row}, cell, cell,
              cell_kinds[cell_kind(result.output[i], result.expected[i])].second);
    }
    at.x += 12 * cell;
  }
  if (next[0].x + next[1].x == 0)
    svg.text({0, 44}, "This mistake leaves no pattern: it shows as " +
                          explanations.at(options.name).symptom);
  svg.save(options.svg);
}

int explore(int argc, char** argv, Report& report) {
  std::vector<Mistake> mistakes = all_mistakes();
  std::vector<std::string> names(mistakes.size());
  std::ranges::transform(mistakes, names.begin(), &Mistake::name);
  Options options;
  CommandLine command_line("cltour-debugging", "Makes a classic mistake, and shows its fix.",
                           {"cltour-debugging", "cltour-debugging swapped-axes",
                            "cltour-debugging swapped-axes --fixed"});
  command_line.common(options, Draws::picture);
  command_line.choice("MISTAKE", options.name, names, "The mistake to make");
  command_line.flag("--fixed", options.fixed, "Run the fixed version");
  command_line.flag("--in-this-process", options.in_this_process, "Make the mistake here");
  command_line.hide("--in-this-process");
  command_line.parse(argc, argv);
  if (options.fixed && options.name.empty()) {
    throw bad_input("--fixed needs the name of a mistake. Run with no arguments for the list");
  }

  const cl::Device device = select_device(options.device);
  report.show_device(device);
  report.say("");
  if (!options.name.empty())
    std::erase_if(mistakes, [&](const Mistake& one) { return one.name != options.name; });
  if (!options.svg.empty()) draw_patterns(mistakes, device, options);
  if (options.name.empty()) {
    for (const std::string& name : names)
      report.say("  {:19}  {}", name, explanations.at(name).symptom);
    report.say("\n{} mistakes to try: cltour-debugging NAME [--fixed]", names.size());
    report.add({{"mistakes", names}});
    return 0;
  }

  if (options.name == "clock-stopped-early") {
    if (const std::string remark = timer_note(device); !remark.empty()) note(remark);
  }

  // The fixed version always runs: it proves that the mistake is the only thing wrong.
  const auto& [symptom, cause, wrong_code, right_code, leaves_pattern, may_crash] =
      explanations.at(options.name);
  Verdict verdict = observe(mistakes[0], true, device, options);
  if (!verdict.correct) {
    verdict.text = "even with the fix, " + verdict.text;
  } else if (!options.fixed) {
    const bool apart = may_crash && !options.in_this_process;
    verdict = apart ? observe_in_child(options) : observe(mistakes[0], false, device, options);
    verdict = verdict_on_mistake(verdict, why_hidden(options.name));
  }
  if (!options.fixed) {
    report.say_wrapped(verdict.correct
                           ? "none on this device, this time. The code is wrong all the same."
                           : verdict.text,
                       "Symptom: ");
    report.say_wrapped(cause, "Cause:   ");
  }
  report.say("Fix:     {}\n         {}", paint("- " + wrong_code, Colour::red),
             paint("+ " + right_code, Colour::green));
  report.add({{"mistake", options.name},
              {"fixed", options.fixed},
              {"cause", cause},
              {"wrong_code", wrong_code},
              {"right_code", right_code}});
  return report.show_verdict(verdict);
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, explore);
}
