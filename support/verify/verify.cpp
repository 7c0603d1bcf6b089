#include "support/verify/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cltour {

std::vector<float> random_floats(std::size_t count, std::uint32_t seed) {
  // The top bits of Knuth's linear congruential generator. The distributions of <random> differ
  // between standard libraries.
  std::uint64_t state = (seed + 1ULL) * 0x9E3779B97F4A7C15ULL;
  std::vector<float> values(count);
  for (float& value : values) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    value = static_cast<float>(state >> 40) * 0x1p-23F - 1.0F;
  }
  return values;
}

Verdict compare(std::span<const float> actual, std::span<const float> expected, double roundings) {
  if (actual.size() != expected.size()) {
    return {false, fmt::format("{} elements came back, not {}", actual.size(), expected.size())};
  }
  std::size_t wrong = 0;
  std::size_t first = 0;
  float seen = 0;  // Kept, since a read that was not waited for may still be changing the array.
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const double want = expected[i];
    const double tolerance = roundings * unit_roundoff * std::max(std::abs(want), 1.0);
    const float value = actual[i];
    if (std::abs(value - want) <= tolerance) continue;
    if (++wrong > 1) continue;
    first = i;
    seen = value;
  }
  if (wrong == 0) return {true, fmt::format("all {} elements match the host's", expected.size())};
  const std::string found = std::isnan(seen) ? "is NaN, like the poison put there before the run"
                                             : fmt::format("is {}", seen);
  return {false, fmt::format("{} of {} elements differ; element {} should be {} and {}", wrong,
                             expected.size(), first, expected[first], found)};
}

Verdict verdict_on_mistake(const Verdict& of_result, const std::string& why_hidden) {
  if (!of_result.correct) return of_result;
  const std::string doubt = of_result.conclusive ? "" : "; also, " + of_result.text;
  return {true, "the mistake did not show this time, because " + why_hidden + doubt, false};
}

Verdict first_wrong(const std::vector<Verdict>& verdicts) {
  auto found = std::ranges::find(verdicts, false, &Verdict::correct);
  if (found == verdicts.end()) found = std::ranges::find(verdicts, false, &Verdict::conclusive);
  return found == verdicts.end() ? verdicts.at(verdicts.size() - 1) : *found;
}

}  // namespace cltour
