// The rule for CPUs.
#include <algorithm>
#include <limits>

#include "plan.hpp"

namespace cltour::gemm {
namespace {

struct RegisterTile {
  std::size_t m, n;
};

// The most columns of B that `cpu-thin` takes.
constexpr std::size_t thin_columns = 48;

// B's block has `depth` rows, and fills at most so many eighths of the second-level cache.
struct Blocking {
  std::size_t depth, eighths;
};

// The default comes first. With vectors of 8, a core is slow enough for the third-level cache to
// keep up with it.
std::vector<Blocking> blockings(std::size_t width) {
  if (width == 16) return {{512, 3}, {1024, 6}, {512, 5}, {256, 3}, {512, 16}};
  return {{1024, 16}, {1024, 6}, {512, 5}, {256, 3}, {512, 16}};
}

Parameters direct_sizes(const Target& target, const RegisterTile& tile, const Blocking& blocking) {
  // PoCL gives the size of that cache as the size of local memory.
  const std::size_t cache = std::clamp<std::size_t>(target.local_bytes, 256 << 10, 1 << 20);
  const std::size_t floats = cache * blocking.eighths / 8 / sizeof(float);
  return {{"WIDTH", target.vector_width},
          {"TILE_M", tile.m},
          {"TILE_N", tile.n},
          {"BLOCK_K", blocking.depth},
          {"BLOCK_N", padded(floats / blocking.depth, tile.n)}};
}

// The widest tile is the fastest, unless much of it would hang over the edge of C.
RegisterTile register_tile(std::size_t n, std::size_t width) {
  const std::vector<RegisterTile> tiles =
      width == 16 ? std::vector<RegisterTile>{{6, 64}, {8, 48}, {8, 32}, {8, 16}}
                  : std::vector<RegisterTile>{{6, 2 * width}, {8, width}};
  // A step takes a turn for each multiply-add, and about half a turn for each load.
  return std::ranges::min(tiles, {}, [&](const RegisterTile& tile) {
    const std::size_t vectors = tile.n / width;
    return parts_of(n, tile.n) * (48 * vectors + 24 + 24 * vectors / tile.m);
  });
}

// How long the busiest core takes, counted in loads, if the product is cut into such pieces.
double cost_of(const Problem& shape, const Shape& piece, std::size_t cores) {
  const auto real = [](std::size_t count) { return static_cast<double>(count); };
  const std::size_t parts = parts_of(shape.k, piece.k);
  const double turns =
      real(parts_of(parts_of(shape.m, piece.m) * parts_of(shape.n, piece.n) * parts, cores));
  const double m = real(piece.m), k = real(piece.k), n = real(piece.n);
  const double multiplying = m * k * n / 4, packing_b = 2 * k * n;
  // A transposed A is copied, in slabs so short that cores which share rows of C slow each other.
  const double reading_a = m * k * (shape.a_along_k ? 1 : piece.n < shape.n ? 7 : 3);
  const double adding_up = parts > 1 ? 16 * m * n * turns + 100'000 : 0;
  // Cores seldom finish together. With smaller pieces, the faster ones take more.
  const double idling = multiplying / 10;
  return turns * (multiplying + packing_b + reading_a) + adding_up + idling;
}

// Tries every way to cut the three sides so that each core gets one piece, two, or four.
Shape cheapest_piece(const Problem& shape, const RegisterTile& tile, std::size_t cores) {
  Shape best;
  double least = std::numeric_limits<double>::infinity();
  for (const std::size_t pieces : {cores, 2 * cores, 4 * cores}) {
    for (std::size_t down = 1; down <= pieces; ++down) {
      for (std::size_t across = 1; down * across <= pieces; ++across) {
        if (pieces % (down * across) != 0) continue;
        const Shape piece{padded(parts_of(shape.m, down), tile.m),
                          parts_of(shape.k, pieces / (down * across)),
                          padded(parts_of(shape.n, across), tile.n)};
        const double cost = cost_of(shape, piece, cores);
        if (cost < least) least = cost, best = piece;
      }
    }
  }
  return best;
}

// Along the columns of a transposed A, vectors are full however few columns B has.
bool is_thin(const Problem& problem, const Target& target) {
  if (problem.a_along_k) return problem.n == 1;
  return problem.m >= 2 * target.vector_width && problem.n <= thin_columns &&
         (problem.n == 1 || problem.k >= 8 * problem.n);
}

Plan thin_cpu_plan(const Problem& problem, const Target& target, std::size_t cores) {
  const auto [m, k, n] = Shape(problem);
  std::size_t items = std::clamp<std::size_t>(m / 64, 1, cores);
  // To share out the rows of a transposed A cuts its runs short, so k is shared out if it can be.
  if (!problem.a_along_k && k >= 128 * cores) items = std::min(items, parts_of(m * n, 8192));
  while (cores % items != 0 && items < m / 64) ++items;
  const std::size_t parts = std::min(cores / items, parts_of(k, problem.a_along_k ? 4096 : 128));
  return {.kernel = "cpu-thin",
          .parameters = {{"WIDTH", target.vector_width}, {"MOST_COLS", thin_columns}},
          .grid = {{n, parts_of(m, items)}, {1, 1}},
          .part_length = parts_of(k, parts)};
}

// No macro depends on the layout, and only the tile on the shape, since each set of them is a
// build.
Plan direct_cpu_plan(const Problem& problem, const Target& target, std::size_t cores) {
  const std::size_t width = target.vector_width;
  const bool is_tunable = problem.n >= 128;  // A narrower B gets a tile that fits it.
  Parameters sizes =
      is_tunable && target.tuning.contains("cpu-direct")
          ? target.tuning.at("cpu-direct")
          : direct_sizes(target, register_tile(problem.n, width), blockings(width).front());
  constexpr std::size_t copy_m = 288, copy_k = 128;  // Every TILE_M divides the first.
  sizes["COPY_M"] = copy_m;
  sizes["COPY_K"] = copy_k;
  sizes["SCRATCH"] = sizes.at("BLOCK_K") * sizes.at("BLOCK_N") + (copy_m + 16) * copy_k;
  const Shape piece = cheapest_piece(problem, {sizes.at("TILE_M"), sizes.at("TILE_N")}, cores);
  return {.kernel = "cpu-direct",
          .parameters = sizes,
          .grid = {{piece.n, piece.m}, {1, 1}},
          .part_length = piece.k,
          .is_tunable = is_tunable};
}

}  // namespace

std::vector<Parameters> cpu_direct_candidates(const Target& target) {
  const std::size_t width = target.vector_width;
  const std::vector<RegisterTile> tiles =
      width == 16 ? std::vector<RegisterTile>{{6, 64}, {8, 48}}
                  : std::vector<RegisterTile>{{6, 2 * width}, {4, 3 * width}};
  std::vector<Parameters> all;
  for (const Blocking& blocking : blockings(width)) {
    for (const RegisterTile& tile : tiles) all.push_back(direct_sizes(target, tile, blocking));
  }
  return all;
}

std::optional<Plan> cpu_plan(const Problem& problem, const Target& target, const Accept& accept) {
  const auto [m, k, n] = Shape(problem);
  // Waking a core takes as long as this many multiply-adds.
  const std::size_t cores = std::clamp<std::size_t>(m * n * k / 65'536, 1, target.units);
  for (const bool turned : {false, true}) {
    const Problem as_launched = turned ? transposed(problem) : problem;
    if (!is_thin(as_launched, target)) continue;
    Plan plan = thin_cpu_plan(as_launched, target, cores);
    plan.transposed = turned;
    if (accept(plan)) return plan;
  }
  if (Plan plan = direct_cpu_plan(problem, target, cores); accept(plan)) return plan;
  return std::nullopt;
}

}  // namespace cltour::gemm
