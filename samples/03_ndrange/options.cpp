#include "ndrange.hpp"

using namespace cltour;

namespace {

constexpr std::size_t most_items = 16384;

void check_dimensions(const char* flag, const Size& given, const Size& global) {
  if (given.empty() || given.size() == global.size()) return;
  throw Error(
      Failure::bad_input,
      fmt::format("{} {} is {}-D, but the global size {} is {}-D: give one number for each "
                  "dimension",
                  flag, format_size(given), given.size(), format_size(global), global.size()));
}

}  // namespace

Options parse_options(int argc, char** argv) {
  Options options;
  Launch given;
  CommandLine command_line("cltour-ndrange", "Draws the work-items and work-groups of a launch.",
                           {"cltour-ndrange", "cltour-ndrange --global 10x6 --local 4x4 --item 9,5",
                            "cltour-ndrange --global 8 --local 4 --offset 100"});
  command_line.common(options, Draws::picture);
  command_line.size("--global", given.global, "Work-items wanted: 16, 12x12 or 8x4x2");
  command_line.size("--local", given.local,
                    "Work-items in a group (default: the runtime's choice)");
  command_line.position("--offset", given.offset, "The first global id (default: zeros)");
  command_line.position("--item", given.explain, "Explain the item with this global id");
  command_line.parse(argc, argv);

  if (!given.global.empty()) {
    options.launches = {given};
  } else if (!given.local.empty() || !given.offset.empty()) {
    throw Error(Failure::bad_input, "--local and --offset need a global size: add --global");
  } else {
    options.launches = {{{16}, {8}, {}, {11}}, {{12, 12}, {4, 4}, {}, {6, 5}}};
    if (!given.explain.empty()) {
      options.launches = {options.launches[given.explain.size() == 1 ? 0 : 1]};
      options.launches[0].explain = given.explain;
    }
  }
  for (const Launch& launch : options.launches) {
    check_dimensions("--local", launch.local, launch.global);
    check_dimensions("--offset", launch.offset, launch.global);
    check_dimensions("--item", launch.explain, launch.global);
  }
  return options;
}

void check_launch(const Launch& launch) {
  const Size padded = round_up(launch.global, launch.local);
  if (product(padded) > most_items) {
    throw Error(Failure::bad_input,
                fmt::format("a launch of {} is past the limit of {} work-items that this sample "
                            "draws: use a smaller global size",
                            format_size(padded), most_items));
  }
  for (std::size_t d = 0; d < padded.size(); ++d) {
    const std::size_t first = launch.offset.empty() ? 0 : launch.offset[d];
    const std::size_t last = first + padded[d] - 1;
    if (last > max_extent) {
      throw Error(Failure::bad_input,
                  fmt::format("ids in dimension {} would reach {}, past the limit of {}: use a "
                              "smaller offset",
                              d, last, max_extent));
    }
    if (!launch.explain.empty() && (launch.explain[d] < first || launch.explain[d] > last)) {
      throw Error(Failure::bad_input,
                  fmt::format("there is no item {}: ids in dimension {} run from {} to {}",
                              format_position(launch.explain), d, first, last));
    }
  }
}
