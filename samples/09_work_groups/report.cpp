#include <numeric>

#include "work_groups.hpp"

using namespace cltour;

Options parse_options(int argc, char** argv) {
  Options options;
  CommandLine command_line(
      "cltour-work-groups", "Sums an array in local memory.",
      {"cltour-work-groups --size 10000000 --local 256", "cltour-work-groups --local 5",
       "cltour-work-groups --mistake no-barrier"});
  command_line.common(options, Draws::picture);
  command_line.count("--size", options.size, "Numbers to add");
  command_line.count("--local", options.local, "Work-items in a group");
  command_line.choice("--mistake", options.mistake, {"no-barrier", "across-groups"},
                      "Make a mistake");
  command_line.parse(argc, argv);
  return options;
}

Numbers make_numbers(const Options& options, const cl::Device& device) {
  check_vectors_fit(2, options.size, device);
  Numbers numbers;
  numbers.reserve(options.size);
  for (const float value : random_floats(options.size, 1))
    numbers.push_back(static_cast<cl_uint>(50 + 49 * value));
  return numbers;
}

int report(const cl::Device& device, const Numbers& numbers, const std::vector<Pass>& passes,
           cl_uint total, const Options& options) {
  say_device(device);
  say("It has {} compute units, each of which runs whole groups, with {} of local memory.",
      device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
      format_bytes(static_cast<double>(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>())));
  draw_tree(numbers, options);

  Table table = {{"launch", "numbers", "groups", "ms"}};
  Json::Array launches;
  for (const Pass& pass : passes) {
    const double ms = elapsed_ms(pass.launch);
    table.push_back({std::to_string(table.size()), std::to_string(pass.numbers),
                     std::to_string(pass.groups), fmt::format("{:.3f}", ms)});
    launches.emplace_back(
        Json::Object{{"numbers", pass.numbers}, {"groups", pass.groups}, {"ms", ms}});
  }
  say("");
  say_table(table, "rrrr");

  const cl_uint expected = std::accumulate(numbers.begin(), numbers.end(), cl_uint{0});
  const bool correct = total == expected;
  if (!options.mistake.empty()) {
    say("");
    say_wrapped(options.mistake == "no-barrier"
                    ? "With no barrier, an item may read a partner's number before it is written."
                    : "A barrier holds back one group only, so item 0 may read sums that other "
                      "groups have not written.");
    if (correct)
      say_wrapped(
          "This run got the right answer anyway. The code is wrong all the same: run it under "
          "oclgrind --data-races to see the race.");
  }
  const std::string text =
      correct ? fmt::format("the sum of {} numbers is {}, as on the host", numbers.size(), total)
              : fmt::format("the sum should be {} and is {}", expected, total);
  return conclude(device, {correct, text},
                  {{"sum", total}, {"expected", expected}, {"launches", launches}});
}
