#include "lesson.hpp"
#include "support/support.hpp"

using namespace cltour;

namespace {

// The first few elements, each with the work-item that adds it.
void draw_items(const std::array<std::vector<float>, 3>& vectors, const std::string& file) {
  Svg svg;
  for (std::size_t row = 0; row < 3; ++row) {
    const double y = std::array{0.0, 30.0, 150.0}[row];
    svg.text({0, y + 13}, std::array{"buffer a", "buffer b", "buffer c"}[row]);
    for (std::size_t i = 0; i < std::min<std::size_t>(vectors[row].size(), 8); ++i) {
      const double x = 90 + 70 * static_cast<double>(i);
      svg.cell({x, y}, 70, 26, fill_colour(i), fmt::format("{:.3f}", vectors[row][i]));
      if (row > 0) svg.arrow({x + 35, row == 1 ? 56.0 : 118.0}, {x + 35, row == 1 ? 88.0 : 150.0});
      if (row == 0) svg.cell({x + 9, 88}, 52, 30, fill_colour(i), fmt::format("i = {}", i));
    }
  }
  svg.text({0, 103}, "work-items");
  svg.text({90, 196}, fmt::format("Each of the {} work-items adds one pair.", vectors[0].size()),
           faint_text);
  svg.save(file);
}

int explore(int argc, char** argv, Report& report) {
  CommonOptions options;
  std::size_t n = 1000;
  CommandLine command_line("cltour-hello", "Adds two vectors on an OpenCL device.",
                           {"cltour-hello", "cltour-hello --size 1000000 --device cpu"});
  command_line.common(options, Draws::picture);
  command_line.count("--size", n, "Elements in each vector");
  command_line.parse(argc, argv);
  const cl::Device device = select_device(options.device);
  report.show_device(device);
  check_vectors_fit(3, n, device);

  // A trial build, for its readable errors and for the source with its includes.
  const cl::Program trial = build_program(cl::Context(device), options.kernel("vector_add.cl"));
  make_kernel(trial, "vector_add");

  const std::vector<float> a = random_floats(n, 1);
  const std::vector<float> b = random_floats(n, 2);
  const std::vector<float> c = add_vectors(device, trial.getInfo<CL_PROGRAM_SOURCE>(), a, b);

  std::vector<float> expected(n);
  for (std::size_t i = 0; i < n; ++i) {
    expected[i] = a[i] + b[i];
    if (i < 3) report.say("  c[{}] = {:6.3f} + {:6.3f} = {:6.3f}", i, a[i], b[i], c.at(i));
  }
  if (!options.svg.empty()) draw_items({a, b, c}, options.svg);
  report.add({{"size", n}});
  return report.show_verdict(compare(c, expected, 1));
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, explore);
}
