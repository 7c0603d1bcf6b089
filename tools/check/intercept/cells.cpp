#include "cells.hpp"

#include <bit>
#include <set>

namespace cltour::check {
namespace {

constexpr std::uint64_t word_bytes = sizeof(cl_uint);

// Arguments that share memory must share its cells: an update in place is the commonest race.
void plan_buffer(const std::vector<Binding>& bindings, std::size_t whole, std::uint64_t room,
                 CellPlan& plan) {
  bool is_read = false, is_written = false;
  std::uint64_t begin = UINT64_MAX, end = 0, piece = UINT64_MAX;
  for (const Binding& one : bindings) {
    if (one.whole != whole) continue;
    is_read |= one.variable->reads;
    is_written |= one.variable->may_write;
    begin = std::min(begin, one.offset);
    end = std::max(end, one.offset + one.size);
    piece = std::min<std::uint64_t>(piece, one.variable->piece);
  }
  const std::uint64_t cell = is_read ? CLTOUR_CELL_WORDS : CLTOUR_WRITER_WORDS;
  const std::uint64_t bytes = ((end - begin) / piece + 1) * cell * word_bytes;
  if (!is_written) return;
  if (plan.bytes + bytes > room) return plan.left_out.push_back(whole);

  for (std::size_t i = 0; i < bindings.size(); ++i) {
    if (bindings[i].whole != whole) continue;
    plan.memory[i].first_cell =
        plan.bytes / word_bytes + (bindings[i].offset - begin) / piece * cell;
    plan.memory[i].shift = static_cast<unsigned char>(std::countr_zero(piece));
    plan.memory[i].cell = static_cast<unsigned char>(cell);
    plan.memory[i].is_shared = std::ranges::count(bindings, whole, &Binding::whole) > 1;
  }
  plan.bytes += bytes;
}

void plan_local_memory(const std::vector<Binding>& bindings, std::uint64_t groups,
                       std::uint64_t room, CellPlan& plan) {
  cltour_Launch& launch = plan.launch;
  for (std::size_t i = 0; i < bindings.size(); ++i) {
    const Variable& variable = *bindings[i].variable;
    if (variable.space != "local" || !variable.may_write) continue;
    plan.memory[i].first_cell = launch.cells_of_group;
    plan.memory[i].shift = static_cast<unsigned char>(std::countr_zero(variable.piece));
    plan.memory[i].cell = CLTOUR_CELL_WORDS;
    launch.cells_of_group += (bindings[i].size / variable.piece + 1) * CLTOUR_CELL_WORDS;
  }
  if (launch.cells_of_group == 0) return;
  launch.groups_with_cells =
      std::clamp<std::uint64_t>(room / word_bytes / launch.cells_of_group, 1, groups);
  plan.bytes = launch.groups_with_cells * launch.cells_of_group * word_bytes;
}

}  // namespace

CellPlan plan_cells(const std::vector<Binding>& bindings, std::uint64_t groups,
                    std::uint64_t room) {
  CellPlan plan;
  std::set<std::size_t> buffers;
  for (const Binding& one : bindings) {
    plan.memory.push_back({.size = one.size, .number = static_cast<cl_uint>(one.number)});
    if (one.whole != 0) buffers.insert(one.whole);
  }
  if (room == 0) return plan;
  // Groups are much alike, so theirs get only a part of the room.
  plan_local_memory(bindings, groups, room / 4, plan);
  for (const std::size_t whole : buffers) plan_buffer(bindings, whole, room, plan);
  return plan;
}

}  // namespace cltour::check
