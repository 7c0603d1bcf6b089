#include "lesson.hpp"
#include "support/picture/picture_file.hpp"
#include "support/report/mistake.hpp"
#include "support/roofs/roofs.hpp"

using namespace cltour;

namespace {

constexpr float stable_rate = 0.2F, unstable_rate = 0.5F;

struct Mistake {
  const char *kernel, *explanation, *why_hidden;
};

const std::map<std::string, Mistake> mistakes = {
    {"in-place",
     {"plain",
      "`now` and `next` were one buffer, so an item may read a neighbour that has already taken "
      "this step.",
      "the order of the items made no difference to so small or so settled a plate"}},
    {"no-halo",
     {"tiled",
      "A tile's own edge stood in for its halo, so no heat crosses from one group to the next.",
      "no heat had to cross from one group to the next"}},
    {"unstable",
     {"plain",
      "The rate was 0.5, and above 0.25 a cell overshoots the mean of its neighbours. Its error "
      "changes sign at each step, and grows.",
      "the plate is too small, or the steps too few, for an error to grow"}}};

struct Options : CommonOptions {
  Size size;
  std::size_t steps = 0;
  std::string out, mistake;
};

Options parse_options(int argc, char** argv) {
  Options options;
  CommandLine command_line("cltour-stencil", "Lets heat spread over a plate.",
                           {"cltour-stencil --out plate.png", "cltour-stencil --size 8192x8192",
                            "cltour-check -- cltour-stencil --mistake unstable"});
  command_line.common(options, Draws::picture);
  command_line.size("--size", options.size,
                    "The plate's width and height, from 3x3 (default 300x200)");
  command_line.count("--steps", options.steps,
                     "Steps of time (default: up to 300, to suit the size)", 100'000);
  command_line.output("--out", options.out, "Save the last plate as a PNG");
  command_line.choice("--mistake", options.mistake, {"in-place", "no-halo", "unstable"},
                      "Make a mistake");
  command_line.parse(argc, argv);
  if (!options.size.empty() && (options.size.size() != 2 || std::ranges::min(options.size) < 3))
    throw bad_input("--size takes a width and a height, each from 3, such as 300x200");
  if (product(round_up(options.size, Size(options.size.size(), 64))) > max_extent)
    throw bad_input("--size is past the limit of {} cells, which 32-bit indices set", max_extent);
  return options;
}

// From black through red and yellow to white. What is no temperature at all is blue. Every nth cell
// is taken.
std::string as_png(const Size& size, const std::vector<float>& cells, std::size_t nth) {
  Bitmap picture{divide_up(size[0], nth), divide_up(size[1], nth)};
  for (std::size_t y = 0; y < size[1]; y += nth) {
    for (std::size_t x = 0; x < size[0]; x += nth) {
      const float heat = cells[y * size[0] + x] / 100;
      const auto channel = [&](float from) {
        return static_cast<cl_ushort>(65535 * std::clamp(3 * heat - from, 0.0F, 1.0F));
      };
      picture.pixels.push_back(heat >= -0.01 && heat <= 1.01
                                   ? Pixel{channel(0), channel(1), channel(2)}
                                   : Pixel{0, 20000, 65535});
    }
  }
  return encode_png(picture, {});
}

void draw_plates(const Options& options, const Plate& first, const std::vector<float>& last) {
  if (options.svg.empty()) return;
  const std::size_t longer = std::ranges::max(options.size), nth = divide_up(longer, 360);
  const double scale = 360 / static_cast<double>(longer);
  const double width = scale * static_cast<double>(first.width),
               height = scale * static_cast<double>(first.height);
  Svg svg;
  svg.text({0, 6}, "At the start", title_text);
  svg.text({420, 6}, "After " + counted(options.steps, "step"), title_text);
  svg.arrow({370, 24 + height / 2}, {410, 24 + height / 2});
  svg.png({0, 24}, width, height, as_png(options.size, first.cells, nth));
  svg.png({420, 24}, width, height, as_png(options.size, last, nth));
  const double top = std::max(height, 20.0) + 40;
  const std::array<std::pair<const char*, const char*>, 4> key = {
      {{"#000", "0°"}, {"#f00", "33°"}, {"#ff0", "67°"}, {"#fff", "100°"}}};
  for (double left = 0; const auto& [colour, label] : key) {
    svg.box({left, top}, 14, 14, colour);
    svg.text({left + 20, top + 7}, label);
    left += 70;
  }
  svg.save(options.svg);
}

Verdict check_plate(const std::string& kernel, const Options& options,
                    const std::vector<float>& cells, const std::vector<float>& expected) {
  const double tolerance = tolerance_after(options.steps);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    // Heat only spreads, so a cell outside the first range is wrong even if the host agrees.
    const bool is_possible = cells[i] >= -tolerance && cells[i] <= 100 + tolerance;
    if (is_possible && std::abs(cells[i] - expected[i]) <= tolerance) continue;
    return {false,
            fmt::format("with {}, cell {} is at {} degrees, and should be {}", kernel,
                        format_position({i % options.size[0], i / options.size[0]}), cells[i],
                        is_possible ? fmt::format("at {}", expected[i]) : "between 0 and 100")};
  }
  return {true, fmt::format("every cell is within {:.2g} degrees of the host's", tolerance)};
}

int explore(int argc, char** argv, Report& report) {
  Options options = parse_options(argc, argv);
  pin_pocl_threads();
  const cl::Device device = select_device(options.device);
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  const bool is_slow = options.size.empty() && suitable_side(device, 200) < 200;
  if (options.size.empty()) options.size = is_slow ? Size{75, 20} : Size{300, 200};
  const std::size_t count = product(options.size);
  if (options.steps == 0)
    options.steps = is_slow ? 10 : std::clamp<std::size_t>(200'000'000 / count, 10, 300);
  check_vectors_fit(2, count, device);
  const cl::Program program = build_heat(context, options.kernel("heat.cl"),
                                         options.mistake == "no-halo" ? "-D NO_HALO" : "");
  report.show_device(device);

  const Progress progress("simulating");
  const float rate = options.mistake == "unstable" ? unstable_rate : stable_rate;
  const Plate plate = first_plate(options.size[0], options.size[1]);
  const std::vector<float> expected = simulate_on_host(plate, rate, options.steps);
  const Work copy = measure_copy(queue, options.kernel_folder(), count).first;
  report.say("{} by {} cells, {}. A copy of the plate moves {:.1f} GB/s.\n", plate.width,
             plate.height, counted(options.steps, "step"), copy.gb_s());

  Table table;
  std::vector<Verdict> verdicts;
  std::vector<float> cells;
  for (const std::string kernel : {"plain", "tiled", "columns"}) {
    if (!options.mistake.empty() && kernel != mistakes.at(options.mistake).kernel) continue;
    Simulation simulation = prepare(queue, program, kernel, plate, rate);
    if (options.mistake == "in-place") simulation.next = simulation.now;
    enqueue_steps(queue, simulation, options.steps);
    cells = download(queue, simulation);
    verdicts.push_back(check_plate(kernel, options, cells, expected));
    // Like the copy, a step must read each cell once and write it once.
    const double ms = median_ms(queue, [&] { enqueue_steps(queue, simulation, 1); });
    table.push_back({{"kernel", kernel, "kernel"},
                     {"ms", ms, "ms a step", "{:.3f}"},
                     {"gb_s", copy.bytes / ms / 1e6, "GB/s", "{:.1f}"},
                     {"share_of_copy", copy.ms / ms, "of the copy", "{:.2f}x"},
                     result_field(verdicts.back())});
  }
  report.add({{"size", options.size}, {"steps", options.steps}, {"copy_gb_s", copy.gb_s()}});
  report.show_table("results", table);
  if (count < 1 << 24)
    report.say(
        "\nSo small a plate stays in the cache. To measure the memory, try --size 8192x8192.");

  Verdict verdict = first_wrong(verdicts);
  draw_plates(options, plate, cells);
  if (!options.out.empty() && verdict.correct)
    replace_file(options.out, as_png(options.size, cells, 1));
  if (!options.out.empty() && !verdict.correct)
    note(options.out + " was not written: the result is wrong. --svg shows it");
  if (!options.mistake.empty()) {
    explain_mistake(report, mistakes.at(options.mistake).explanation, MistakeKind::other, verdict);
    verdict = verdict_on_mistake(verdict, mistakes.at(options.mistake).why_hidden);
  }
  return report.show_verdict(verdict);
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, explore);
}
