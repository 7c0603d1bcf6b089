// Times each portable step with fixed tile sizes, and checks each product.
#include <iostream>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "cltour/profiling.hpp"
#include "cltour/program.hpp"
#include "lesson.hpp"

int main() try {
  const cl::Device device = cltour::select_device();
  std::cout << "Device: " << cltour::device_name(device) << '\n';
  if (const std::string note = cltour::timer_note(device); !note.empty())
    std::cerr << "note: " << note << '\n';

  // Small whole numbers leave nothing to round, so the check can ask for equality.
  const auto m = static_cast<cl_uint>(cltour::suitable_side(device, 301));
  const cl_uint k = m * 6 / 7 + 1, n = m - m / 16;  // 259 and 283, which no tile divides.
  std::vector<float> a(m * k), b(k * n), expected(m * n);
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = static_cast<float>(i * 7 % 19) - 9;
  for (std::size_t i = 0; i < b.size(); ++i) b[i] = static_cast<float>(i * 5 % 23) - 11;
  for (std::size_t at = 0; at < expected.size(); ++at) {
    for (std::size_t i = 0; i < k; ++i) expected[at] += a[at / n * k + i] * b[i * n + at % n];
  }

  const TileSizes group = {{"GROUP_X", 16}, {"GROUP_Y", 4}};
  const TileSizes items = {
      {"TILE_M", 64}, {"TILE_N", 64}, {"TILE_K", 8}, {"ITEM_M", 8}, {"ITEM_N", 8}};
  const TileSizes simd = {
      {"TILE_M", 6}, {"TILE_N", 16}, {"WIDTH", 8}, {"BLOCK_K", 256}, {"BLOCK_N", 128}};
  std::vector<std::pair<std::string, TileSizes>> steps = {
      {"naive", group},     {"coalesced", group}, {"tiled", {{"TILE", 8}}},
      {"registers", items}, {"vectors", items},   {"double-buffered", items}};
  if (cltour::device_kind(device) == "CPU") {
    steps.insert(
        steps.end(),
        {{"packed", {{"TILE_M", 4}, {"TILE_N", 4}}}, {"simd-tile", simd}, {"blocked", simd}});
  }

  const Product product = upload(device, a, b, m, k, n);
  std::size_t ran = 0;
  for (const auto& [step, sizes] : steps) {
    Job job = build_step(product, KERNEL_DIR "/gemm", step, sizes);
    try {
      multiply(job);  // The first run is slow.
    } catch (const cl::Error& error) {
      if (!is_past_a_limit(error.err())) throw;
      std::cout << step << ": these tiles are too large for this device\n";
      continue;
    }
    ++ran;
    std::cout << step << ": " << multiply(job) << " ms\n";
    if (download(product) == expected) continue;
    std::cout << "WRONG: that product differs from the host's\n";
    return 1;
  }
  if (ran == 0) throw cltour::Error(cltour::Failure::unsupported, "every step's tile is too large");
  std::cout << "Verified: every product matches the host's\n";
  return 0;
} catch (const cl::Error& error) {
  std::cerr << "error: " << cltour::describe(error) << '\n';
  return 3;
} catch (const cltour::Error& error) {
  std::cerr << "error: " << error.what() << '\n';
  return static_cast<int>(error.failure());
}
