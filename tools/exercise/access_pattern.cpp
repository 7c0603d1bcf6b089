// A transpose only moves numbers. So if every number names the place where it started, and each
// item has a tile and an output to itself, then what those hold afterwards tells which addresses
// the item used. That works on any device, and whatever the source looks like.
#include "access_pattern.hpp"

#include <fmt/ranges.h>

#include <numeric>
#include <set>

namespace cltour::exercise {
namespace {

constexpr std::size_t group_items = tile_width * tile_width;

// The tiles are too many for local memory, so they move to global memory.
constexpr const char* probe_source = R"(
#define local global
#define __local global
{0}
kernel void cltour_probe(global float* in, global float* outs, global float* tiles) {{
  const size_t item = get_local_id(1) * {1} + get_local_id(0);
  tiled_transpose(in, outs + item * {1} * {1}, {1}, {1}, tiles + item * {2});
}}
)";

// In floats, from the start of each array.
struct Accesses {
  std::optional<std::size_t> read, store, load, write;
};

// The input's elements are 1, 2, 3 and so on, and the tile's are -1, -2, -3. The output's are 0.
std::optional<Accesses> accesses_from(std::span<const float> tile, std::span<const float> out) {
  const auto is_input = [](float tag) { return tag > 0; };
  const auto is_written = [](float tag) { return tag != 0; };
  if (std::ranges::count_if(tile, is_input) > 1 || std::ranges::count_if(out, is_written) != 1)
    return std::nullopt;
  const auto place = [](float tag) { return static_cast<std::size_t>(std::abs(tag)) - 1; };
  const auto stored = std::ranges::find_if(tile, is_input);
  const auto written = std::ranges::find_if(out, is_written);

  Accesses accesses{.write = written - out.begin()};
  if (stored != tile.end()) {
    accesses.read = place(*stored);
    accesses.store = stored - tile.begin();
  }
  if (!is_input(*written)) {
    accesses.load = place(*written);
  } else if (stored != tile.end() && *written == *stored) {
    accesses.load = accesses.store;
  } else {
    accesses.read = place(*written);  // It went past the tile.
  }
  return accesses;
}

std::size_t lines_touched(const Size& addresses) {
  std::set<std::size_t> lines;
  for (const std::size_t address : addresses) lines.insert(address / tile_width);
  return lines.size();
}

std::size_t most_in_one_bank(const Size& addresses) {
  Size users(tile_width);
  for (const std::size_t address : addresses) ++users[address % tile_width];
  return std::ranges::max(users);
}

struct Rule {
  std::optional<std::size_t> Accesses::*access;
  const char* verb;
  std::size_t (*turns)(const Size& addresses);  ///< That a GPU needs to serve them.
  const char* symptom;
  const char* cause;
};

constexpr const char* not_coalesced =
    "the access is not coalesced. Items that are neighbours in dimension 0 must use neighbouring "
    "elements, of both matrices. Let row and column change places inside the tile.";
constexpr const char* bank_conflict =
    "a bank conflict. A bank serves one address at a time, so the items take turns. Make the "
    "elements of a column of the tile fall into different banks.";

const std::array<Rule, 4> rules = {{
    {&Accesses::read, "read `in`", lines_touched, "lines of global memory, where one would do",
     not_coalesced},
    {&Accesses::write, "write `out`", lines_touched, "lines of global memory, where one would do",
     not_coalesced},
    {&Accesses::store, "store to `tile`", most_in_one_bank, "addresses in one bank", bank_conflict},
    {&Accesses::load, "load from `tile`", most_in_one_bank, "addresses in one bank", bank_conflict},
}};

Fault judge_rows(const std::vector<Accesses>& items) {
  for (const Rule& rule : rules) {
    for (std::size_t row = 0; row < tile_width; ++row) {
      Size addresses;
      for (const Accesses& item : std::span(items).subspan(row * tile_width, tile_width)) {
        const std::optional<std::size_t> address = item.*rule.access;
        if (!address) return {"the results are right, but not every element passes through `tile`"};
        addresses.push_back(*address);
      }
      if (rule.turns(addresses) == 1) continue;
      return {fmt::format("the results are right, but 16 items that run in step use {} {}",
                          rule.turns(addresses), rule.symptom),
              fmt::format("In a 16x16 matrix, items (0,{0}) to (15,{0}) {1} at\n  {2}\n", row,
                          rule.verb, fmt::join(addresses, " ")),
              rule.cause};
    }
  }
  return {};
}

}  // namespace

Fault check_access_pattern(const cl::Program& program, const cl::CommandQueue& queue) {
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  cl::Program probe;
  try {
    probe = build_like(program, fmt::format(probe_source, program.getInfo<CL_PROGRAM_SOURCE>(),
                                            tile_width, tile_capacity));
  } catch (const cl::BuildError&) {
    return {"the results are right, but the grader cannot follow this kernel's addresses", "",
            "it declares local memory of its own, or uses async_work_group_copy. Use `tile`, with "
            "plain assignments."};
  }

  std::vector<float> in(group_items), outs(group_items * group_items),
      tiles(group_items * tile_capacity);
  std::iota(in.begin(), in.end(), 1.0F);
  for (std::size_t i = 0; i < tiles.size(); ++i)
    tiles[i] = -static_cast<float>(i % tile_capacity + 1);
  const cl::Buffer device_in = buffer_from(context, in);
  const cl::Buffer device_outs = buffer_from(context, outs);
  const cl::Buffer device_tiles = buffer_from(context, tiles);
  cl::Kernel kernel(probe, "cltour_probe");
  set_args(kernel, device_in, device_outs, device_tiles);
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, {tile_width, tile_width},
                             {tile_width, tile_width});
  queue.enqueueReadBuffer(device_outs, CL_TRUE, 0, bytes_of(outs), outs.data());
  queue.enqueueReadBuffer(device_tiles, CL_TRUE, 0, bytes_of(tiles), tiles.data());

  std::vector<Accesses> items;
  for (std::size_t i = 0; i < group_items; ++i) {
    const auto accesses = accesses_from(std::span(tiles).subspan(i * tile_capacity, tile_capacity),
                                        std::span(outs).subspan(i * group_items, group_items));
    if (!accesses) return {"the results are right, but not every item moves exactly one element"};
    items.push_back(*accesses);
  }
  return judge_rows(items);
}

}  // namespace cltour::exercise
