// What a twin is told about its memory, and where the cells for finding races lie.
#pragma once

#include "journal_format.hpp"
#include "rewriting.hpp"

namespace cltour::check {

/// What one of a kernel's variables stands for in a launch.
struct Binding {
  const Variable* variable = nullptr;
  std::uint64_t size = 0;
  std::size_t number = 0;    ///< Of the buffer.
  std::size_t whole = 0;     ///< The number of the buffer that it is a part of, or else its own.
  std::uint64_t offset = 0;  ///< In that one.
};

struct CellPlan {
  cltour_Launch launch{};
  std::vector<cltour_Memory> memory;
  std::uint64_t bytes = 0;            ///< Of all cells. With none, races are not looked for.
  std::vector<std::size_t> left_out;  ///< The buffers for whose cells there was no room.
};

/// With no `room`, it only describes the memory.
CellPlan plan_cells(const std::vector<Binding>& bindings, std::uint64_t groups, std::uint64_t room);

}  // namespace cltour::check
