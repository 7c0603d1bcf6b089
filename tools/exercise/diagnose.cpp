// From the pattern of right, wrong and unwritten elements to the likely mistake.
#include "grader.hpp"

namespace cltour::exercise {
namespace {

// Each of the device's threads adds the garbage of its own local memory to a counter.
bool is_count_plus_garbage(double value) {
  if (!(value >= 0 && value < 0x1p32)) return false;
  for (std::uint32_t times = 1; times <= 256; ++times) {
    if (static_cast<std::uint32_t>(value) - times * poison_bits < 100'000) return true;
  }
  return false;
}

using Outcomes = std::vector<Outcome>;

bool is_padded(const Case& test) {
  return round_up(test.items, test.local) != test.items;
}

bool is_oblong(const Case& test) {
  return test.items.size() == 2 && test.items[0] != test.items[1];
}

bool has_uneven_group(const Case& test) {
  return !std::has_single_bit(product(test.local));
}

bool has_several_groups(const Case& test) {
  return test.groups() > 1;
}

// Whether some cases of this kind fail, and all the others pass.
bool fails_only(const Outcomes& outcomes, bool (*of_kind)(const Case&)) {
  return std::ranges::all_of(outcomes,
                             [&](const Outcome& one) { return one.right() || of_kind(one.test); });
}

bool is_wrong_on_border_only(const Outcome& outcome) {
  const std::size_t columns = outcome.test.columns;
  for (std::size_t at = columns; columns > 0 && at + columns < outcome.cells.size(); ++at) {
    if (outcome.cells[at] != Cell::right && at % columns != 0 && at % columns != columns - 1)
      return false;
  }
  return columns > 0;
}

// Never more than one group's worth is written, however many groups there are.
bool writes_one_group(const Outcomes& outcomes) {
  bool seen = false;
  for (const Outcome& one : outcomes) {
    const std::size_t groups = one.test.groups();
    if (groups == 1 || is_padded(one.test)) continue;
    if ((one.cells.size() - one.count(Cell::unwritten)) * groups != one.cells.size()) return false;
    seen = true;
  }
  return seen;
}

bool writes_nothing(const Outcome& outcome) {
  return outcome.count(Cell::unwritten) == outcome.cells.size();
}

bool is_whole(double value) {
  return value == std::trunc(value);
}

bool has_only_whole_numbers(const Outcome& outcome) {
  return std::ranges::all_of(outcome.values, is_whole);
}

const char* guess_cause(const Outcomes& outcomes, const Outcome& shown) {
  if (shown.count(Cell::unwritten) > 0 && shown.count(Cell::wrong) == 0)
    return "some elements are never written. Does the guard turn away too many items?";
  if (std::ranges::all_of(shown.values, [](double value) { return std::isnan(value); }))
    return "the results are NaN. Does the kernel read its output, which does not start at zero?";
  if (fails_only(outcomes, has_uneven_group))
    return "only local sizes that are not powers of two are wrong. Halving an odd number loses an "
           "element.";
  if (fails_only(outcomes, is_padded))
    return "only sizes that do not fill their last group are wrong. Look at the guard and the "
           "edges.";
  if (fails_only(outcomes, has_several_groups))
    return "a single group is right, and several are not. Is a local id mixed up with a global id?";
  if (std::ranges::all_of(outcomes, is_wrong_on_border_only))
    return "only the border is wrong. Is a coordinate unsigned, so that 0 - 1 wraps round?";
  return "the pattern does not tell. Check that each variable has a starting value, then printf "
         "from that work-item.";
}

struct Cause {
  std::string text;
  bool is_guess = false;
};

Cause find_cause(const Outcomes& outcomes, const Outcome& shown) {
  for (const WrongAnswer& wrong : shown.test.wrong_answers) {
    if (std::ranges::equal(wrong.values, shown.values, &Expected::matches)) return {wrong.cause};
  }
  if (std::ranges::any_of(shown.values, is_count_plus_garbage) ||
      is_count_plus_garbage(shown.wrong_count.value_or(0)))
    return {std::string(unset_local_memory)};
  if (std::ranges::all_of(outcomes, writes_nothing))
    return {"the kernel writes nothing to its output."};
  if (shown.changed_input) return {"the kernel writes to an input."};
  if (shown.wrong_count > shown.cells.size())
    return {"too many are counted. Does an item count a value that it should leave out, such as 0?",
            is_padded(shown.test)};
  if (shown.wrong_count)
    return {"too few are counted. Does every group add its share, and with an atomic?", true};
  if (writes_one_group(outcomes))
    return {
        "every group writes the same elements. Is a local id used where the global id or the group "
        "id belongs?"};
  if (fails_only(outcomes, is_oblong) && !fails_only(outcomes, is_padded))
    return {
        "swapped axes: only square sizes are right. Check which size goes with which dimension, "
        "and each row's length."};
  if (std::ranges::all_of(outcomes, has_only_whole_numbers) &&
      !is_whole(shown.test.expected[0].value))
    return {"every result is a whole number. Is the sum an int, or is there an integer division?"};
  return {guess_cause(outcomes, shown), true};
}

std::string first_wrong_element(const Outcome& outcome, std::size_t at) {
  const Case& test = outcome.test;
  const std::size_t columns = test.columns;
  const std::string place = columns ? fmt::format("row {}, column {}", at / columns, at % columns)
                                    : fmt::format("element {}", at);
  const Size item = columns ? Size{at % columns, at / columns} : Size{at + test.offset};
  return fmt::format("{} should be {:.7g} and {}; it belongs to {}", place, test.expected[at].value,
                     outcome.cells[at] == Cell::unwritten
                         ? "was never written"
                         : fmt::format("is {:.7g}", outcome.values[at]),
                     test.owner ? test.owner(at) : "work-item " + format_position(item));
}

// At most 12 lines of 64, from the line with the first wrong element if that is further down.
std::string map_of(const Outcome& outcome, std::size_t first) {
  const std::size_t width = outcome.test.columns ? outcome.test.columns : 64;
  const std::size_t start = first / width < 12 ? 0 : first / width * width;
  std::string map;
  for (std::size_t at = start; at < std::min(outcome.cells.size(), start + 12 * width); ++at) {
    if (at % width == 0)
      map += fmt::format("{}  {:>4}  ", at == start ? "" : "\n",
                         outcome.test.columns ? at / width : at);
    if (at % width < 64) map += static_cast<char>(outcome.cells[at]);
  }
  return map + "\n        . right   X wrong   ? never written\n";
}

const char* cause_of_race(bool is_local, bool in_one_place) {
  if (!is_local) {
    return "a race: two items use one element of a buffer, and one of them writes. Does every "
           "item do the whole job? Give each element one owner, or use an atomic.";
  }
  // No barrier can stand between an expression and itself.
  return in_one_place ? "a race: several items change one element of local memory at once. Give it "
                        "one owner, or use an atomic."
                      : "a missing barrier: one item uses local memory while another writes it.";
}

const char* cause_of_bad_index(bool is_local) {
  return is_local ? "an index is out of bounds in local memory, which has room for one group. Is "
                    "it a global id?"
                  : "an index is out of bounds: no guard for the edges, a wrong offset, or the "
                    "wrong length for a row.";
}

const char* likely_cause(const OclgrindError& error) {
  const bool is_local = contains(error.what, "local memory");
  switch (error.kind) {
    case OclgrindError::Kind::divergence:
      return "a divergent barrier. Every item of a group must reach it, so it cannot stand in a "
             "branch or after an early return.";
    case OclgrindError::Kind::data_race:
      return cause_of_race(is_local,
                           error.places.size() == 2 && error.places[0] == error.places[1]);
    case OclgrindError::Kind::uninitialized:
      return "a value that was never set. Local memory starts as garbage, and garbage times 0 can "
             "be NaN.";
    case OclgrindError::Kind::invalid_access:
      return cause_of_bad_index(is_local);
    default:
      return "";
  }
}

// Unlike the checker, the grader knows which items only fill up the last group.
std::string likely_cause(const Json& report, const Case& test) {
  const std::string what = report["what"];
  const bool is_local = contains(what, "local memory");
  if (report["kind"] == "kernel-race")
    return cause_of_race(is_local, !contains(report.value("fix", ""), "barrier"));
  if (report["kind"] != "bounds" || contains(what, "private memory")) return report["fix"];
  const Size item = report["item"];
  const bool is_extra = !std::ranges::equal(
      item, test.items,
      [&](std::size_t id, std::size_t count) { return id - test.offset < count; });
  if (is_local || !is_extra) return cause_of_bad_index(is_local);
  return "no guard, or one that lets too much through. The launch is rounded up to whole groups, "
         "and the extra items must not go out of bounds.";
}

}  // namespace

Fault diagnose(const Outcomes& outcomes) {
  const auto shown = std::ranges::find_if_not(outcomes, &Outcome::right);
  if (shown == outcomes.end()) return {};
  Fault fault;
  const auto first = static_cast<std::size_t>(
      std::ranges::find_if(shown->cells, [](Cell cell) { return cell != Cell::right; }) -
      shown->cells.begin());
  if (first < shown->cells.size()) {
    fault = {first_wrong_element(*shown, first), map_of(*shown, first)};
  } else if (shown->wrong_count) {
    fault.what =
        fmt::format("the count should be {} and is {}", shown->cells.size(), *shown->wrong_count);
  } else {
    fault.what = "it changed an input";
  }
  const Cause cause = find_cause(outcomes, *shown);
  return {fmt::format("for {}, {}", shown->test.name, fault.what), fault.details, cause.text,
          cause.is_guess};
}

Fault diagnose(const Json& report, const Case& test) {
  const std::string what = report["what"], lines = report["details"];
  // The line that launched the kernel is the grader's own.
  std::string details =
      wrap(what, "cltour-check found: ") + lines.substr(0, lines.find("; launched at")) + '\n';
  if (report["kind"] != "bounds") details += wrap(report.value("why", ""), "Why: ");
  return {fmt::format("for {}, {}", test.name, what), details, likely_cause(report, test)};
}

Fault diagnose(const OclgrindError& error) {
  return {"Oclgrind found: " + error.what, error.details, likely_cause(error)};
}

}  // namespace cltour::exercise
