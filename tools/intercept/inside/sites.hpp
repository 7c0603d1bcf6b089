// Where in the program a call was made: the return addresses that lead to it.
#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>

namespace cltour::intercept {

/// Equal sites have the same address.
struct Site {
  std::string_view call;
  std::string_view kernel;
  std::string_view script;  ///< The line of a Python script.
  std::array<void*, 16> frames{};

  auto operator<=>(const Site&) const = default;
};

class Sites {
 public:
  /// The site of the call that this thread is making. `kernel` must come from keep().
  const Site* here(std::string_view call, std::string_view kernel = {});
  /// A copy of the text that lasts, at one address for equal texts.
  std::string_view keep(const std::string& text) { return *texts_.insert(text).first; }

  /// Unwinding costs more than a tiny command does. So each walk notes where on the stack it found
  /// the return addresses. If those places hold the same addresses next time, it is the same stack.
  struct Walk {
    const void* start = nullptr;
    const Site* site = nullptr;
    std::size_t depth = 0;
    std::array<std::pair<const std::uintptr_t*, std::uintptr_t>, 28> found{};
  };

 private:
  /// The latest few that started at each depth of the stack, newest first.
  std::array<std::array<Walk, 16>, 32> recent_;
  std::set<Site> sites_;
  std::set<std::string> texts_;
};

}  // namespace cltour::intercept
