#include "profiling.hpp"

using namespace cltour;

Options parse_options(int argc, char** argv) {
  Options options;
  CommandLine command_line("cltour-profiling",
                           "Times commands on the device's clock and the host's.",
                           {"cltour-profiling", "cltour-profiling --size 4096 --trace trace.json"});
  command_line.common(options, Draws::timeline);
  command_line.count("--size", options.size, "Elements (default 262144)");
  command_line.parse(argc, argv);
  pin_pocl_threads();
  return options;
}

std::size_t size_for(const Options& options, const cl::Device& device) {
  if (options.size == 0) return is_simulator(device) ? 256 : 262144;
  check_vectors_fit(2, options.size, device);
  return options.size;
}
