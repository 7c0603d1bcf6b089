// The rule for GPUs. Its times, in nanoseconds, were fitted to 1,100 random shapes on an H200.
#include <algorithm>
#include <bit>
#include <limits>

#include "plan.hpp"

namespace cltour::gemm {
namespace {

// How fast a compute unit works through tiles. It holds several, which hide each other's waits.
struct Pace {
  std::size_t at_once;
  double work, wait;  // For each term: of one tile, and of those that it holds at once.
};

// A tile of direct.cl.
struct Tile {
  std::size_t m, n, k, item_m, item_n, slices, stages;
  Pace pace;

  std::size_t items() const { return m / item_m * (n / item_n) * slices; }
};

constexpr std::array<Tile, 11> direct_tiles = {{{16, 32, 64, 4, 4, 4, 3, {8, 5.9, 2.1}},
                                                {32, 16, 64, 4, 4, 4, 3, {8, 6.7, 1.9}},
                                                {32, 32, 64, 8, 4, 4, 2, {4, 8.1, 3.8}},
                                                {16, 128, 16, 4, 4, 1, 4, {8, 18.5, 8.5}},
                                                {128, 16, 16, 4, 4, 1, 4, {6, 22.2, 11.4}},
                                                {32, 128, 8, 4, 4, 1, 2, {6, 34.7, 19.3}},
                                                {32, 128, 16, 8, 4, 1, 3, {4, 25.8, 14.3}},
                                                {128, 32, 16, 8, 4, 1, 3, {4, 29.2, 14.8}},
                                                {64, 64, 16, 8, 4, 1, 2, {5, 24.5, 20.6}},
                                                {64, 128, 16, 8, 8, 1, 3, {3, 43.4, 21.8}},
                                                {128, 64, 16, 8, 8, 1, 3, {3, 41.5, 29.8}}}};

// The tiles of tensor_cores.cl: with wgmma, and without.
constexpr Tile wgmma_tile = {.m = 64, .n = 128, .k = 16, .pace = {3, 10.9, 18.8}};
constexpr Tile mma_tile = {.m = 128, .n = 128, .k = 16, .pace = {2, 49.7, 12.1}};

double real(std::size_t count) {
  return static_cast<double>(count);
}

// How long the busiest compute unit takes.
double time_of(const Shape& shape, const Tile& tile, std::size_t part_length, std::size_t units) {
  const std::size_t parts = parts_of(shape.k, part_length);
  const std::size_t groups =
      parts_of(parts_of(shape.m, tile.m) * parts_of(shape.n, tile.n) * parts, units);
  const double work = tile.pace.work * real(part_length) + 0.092 * real(tile.m * tile.n);
  const double wait = tile.pace.wait * real(part_length) + 690;
  const double adding_up =
      2070 + real(parts) * (22 + 0.194 * real(shape.m * shape.n) / real(units));
  return real(groups) * work + real(parts_of(groups, tile.pace.at_once)) * wait +
         (parts > 1 ? adding_up : 0);
}

double packing_time(const Shape& shape, const Tile& tile, std::size_t units) {
  const double lines = 0.29 * real(padded(shape.m, tile.m)) + 0.37 * real(padded(shape.n, tile.n));
  return 9500 + lines * real(shape.k) / real(units);
}

struct Estimate {
  double time = std::numeric_limits<double>::infinity();
  const Tile* tile = nullptr;
  std::size_t part_length = 0;
};

// Tries k whole, and k split so that each unit gets a few groups.
Estimate best_split(const Shape& shape, const Tile& tile, std::size_t units) {
  Estimate best;
  const std::size_t tiles = parts_of(shape.m, tile.m) * parts_of(shape.n, tile.n);
  for (const std::size_t groups_each : {0, 1, 2, 3, 4, 6}) {
    const std::size_t parts = std::max<std::size_t>(1, groups_each * units / tiles);
    const std::size_t length = padded(parts_of(shape.k, parts), tile.k);
    const double time = time_of(shape, tile, length, units);
    if (time < best.time) best = {time, &tile, length};
  }
  return best;
}

std::size_t stages_of(const Tile& tile, bool async_copies) {
  return async_copies ? tile.stages : 2;
}

bool fits(const Tile& tile, const Target& target, bool async_copies) {
  constexpr std::size_t pad = 4;
  const std::size_t floats =
      std::max(stages_of(tile, async_copies) * tile.k * (tile.m + tile.n + 2 * pad),
               tile.slices * tile.m * (tile.n + pad));
  // An item keeps its sums twice. Only NVIDIA's GPUs are known to have registers for 128.
  const bool has_registers = async_copies || tile.item_m * tile.item_n <= 32;
  return has_registers && floats * sizeof(float) <= target.local_bytes;
}

// The fastest comes first.
std::vector<Estimate> direct_estimates(const Shape& shape, const Target& target,
                                       bool async_copies) {
  std::vector<Estimate> estimates;
  for (const Tile& tile : direct_tiles) {
    if (fits(tile, target, async_copies))
      estimates.push_back(best_split(shape, tile, target.units));
  }
  std::ranges::stable_sort(estimates, {}, &Estimate::time);
  return estimates;
}

Plan direct_plan(const Problem& problem, const Estimate& estimate, bool async_copies) {
  const Tile& tile = *estimate.tile;
  return {.kernel = "direct",
          .parameters = {{"ASYNC_COPIES", async_copies},
                         {"TILE_M", tile.m},
                         {"TILE_N", tile.n},
                         {"TILE_K", tile.k},
                         {"ITEM_M", tile.item_m},
                         {"ITEM_N", tile.item_n},
                         {"SLICES", tile.slices},
                         {"STAGES", stages_of(tile, async_copies)},
                         {"A_ALONG_K", problem.a_along_k},
                         {"B_ALONG_K", problem.b_along_k}},
          .grid = {{tile.n, tile.m}, {tile.items(), 1}},
          .part_length = estimate.part_length};
}

Parameters tuned_sizes(const Target& target, const std::string& kernel,
                       const std::vector<Parameters>& candidates) {
  return target.tuning.contains(kernel) ? target.tuning.at(kernel) : candidates.front();
}

// A team of items shares the terms of a few rows. If those lie along k, a larger team keeps more
// loads on their way. If not, neighbouring items belong to different teams.
Plan thin_plan(const Problem& problem, const Target& target) {
  const auto [m, k, n] = Shape(problem);
  const bool along = problem.a_along_k, large = m * k > 8'000'000;
  std::size_t team = along ? 32 : large ? 8 : 16;
  while (along && team < 128 && (k > 96 * team || m * team < 1024 * target.units)) team *= 2;
  const std::size_t items = along ? 128 : 256, item_m = along ? 2 : 4;
  const std::size_t rows = items / team * item_m, cols = std::bit_ceil(n);

  // A second launch, to add up the parts, pays only for long sums.
  const std::size_t groups_each = along ? 6 : large ? 3 : 2;
  const std::size_t most_parts = k <= 1024 ? 1 : k / (along ? 4096 : 256);
  const std::size_t parts = std::max<std::size_t>(
      1, std::min(groups_each * target.units / parts_of(m, rows), most_parts));
  return {.kernel = "thin",
          .parameters = {{"TILE_M", rows},
                         {"TILE_N", cols},
                         {"TILE_K", team},
                         {"ITEM_M", item_m},
                         {"LOADS", along || large ? 16 : 32},
                         {"A_ALONG_K", along}},
          .grid = {{cols, rows}, {items, 1}},
          .part_length = padded(parts_of(k, parts), team)};
}

// NVIDIA's own instructions: tensor cores where packing pays, and else asynchronous copies.
std::optional<Plan> nvidia_plan(const Problem& problem, const Target& target,
                                const Accept& accept) {
  const std::vector<Estimate> estimates = direct_estimates(problem, target, true);
  if (estimates.empty()) return std::nullopt;
  const Estimate& direct = estimates.front();
  for (const bool wgmma : {true, false}) {
    if (problem.k < 128 || (wgmma && !target.wgmma)) continue;
    const Tile& tile = wgmma ? wgmma_tile : mma_tile;
    const Estimate estimate = best_split(problem, tile, target.units);
    if (estimate.time + packing_time(problem, tile, target.units) >= direct.time) break;
    Plan plan = wgmma ? wgmma_plan()
                      : tensor_plan(tuned_sizes(target, "tensor-cores", tensor_candidates(target)));
    plan.part_length = estimate.part_length;
    if (accept(plan)) return plan;
  }
  if (Plan plan = direct_plan(problem, direct, true); accept(plan)) return plan;
  return std::nullopt;
}

}  // namespace

std::optional<Plan> gpu_plan(const Problem& problem, const Target& target, const Accept& accept) {
  const auto [m, k, n] = Shape(problem);
  if (std::min(m, n) <= 4 && k >= 256) {
    Plan plan = thin_plan(n <= m ? problem : transposed(problem), target);
    plan.transposed = n > m;
    if (accept(plan)) return plan;
  }
  if (target.tensor_cores) {
    if (auto plan = nvidia_plan(problem, target, accept)) return plan;
  }
  // Each unit would get two large tiles, or more.
  if (std::min(m, n) >= 768 && k >= 256 && m * n >= 30'000 * target.units) {
    Plan plan = double_buffered_plan(
        tuned_sizes(target, "double-buffered", double_buffered_candidates(target)));
    if (accept(plan)) return plan;
  }
  for (const Estimate& estimate : direct_estimates(problem, target, false)) {
    if (Plan plan = direct_plan(problem, estimate, false); accept(plan)) return plan;
  }
  return std::nullopt;
}

}  // namespace cltour::gemm
