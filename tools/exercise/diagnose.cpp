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

bool writes_nothing(const Outcome& outcome) {
  return outcome.count(Cell::unwritten) == outcome.cells.size();
}

bool has_only_whole_numbers(const Outcome& outcome) {
  return std::ranges::all_of(outcome.values, [](double one) { return one == std::trunc(one); });
}

const char* guess_cause(const Outcomes& outcomes, const Outcome& shown) {
  if (shown.wrong_count)
    return "the count is off. Does every group add its share once, and with an atomic?";
  if (shown.count(Cell::unwritten) > 0 && shown.count(Cell::wrong) == 0)
    return "some elements are never written. Does the guard turn away too many items?";
  if (std::ranges::all_of(shown.values, [](double value) { return std::isnan(value); }))
    return "the results are NaN. Does the kernel read its output, which does not start at zero?";
  if (fails_only(outcomes,
                 [](const Case& one) { return !std::has_single_bit(product(one.local)); }))
    return "only local sizes that are not powers of two are wrong. Halving an odd number loses an "
           "element.";
  if (fails_only(outcomes, is_padded))
    return "only sizes that do not fill their last group are wrong. Look at the guard and the "
           "edges.";
  if (fails_only(outcomes, [](const Case& one) { return one.groups() > 1; }))
    return "a single group is right, and several are not. Is a local id mixed up with a global id?";
  if (std::ranges::all_of(outcomes, is_wrong_on_border_only))
    return "only the border is wrong. Is a coordinate unsigned, so that 0 - 1 wraps round?";
  return "the pattern does not tell. Check that each variable has a starting value, then printf "
         "from that work-item.";
}

// Or nothing, if the pattern is not clear.
std::string find_cause(const Outcomes& outcomes, const Outcome& shown) {
  for (const WrongAnswer& wrong : shown.test.wrong_answers) {
    if (std::ranges::equal(wrong.values, shown.values, &Expected::matches)) return wrong.cause;
  }
  if (std::ranges::any_of(shown.values, is_count_plus_garbage) ||
      is_count_plus_garbage(shown.wrong_count.value_or(0)))
    return std::string(unset_local_memory);
  if (std::ranges::all_of(outcomes, writes_nothing))
    return "the kernel writes nothing to its output.";
  if (shown.changed_input) return "the kernel writes to an input.";
  if (shown.wrong_count > shown.cells.size() && !is_padded(shown.test))
    return "too many are counted. Does an item count a value that it should leave out, such as 0?";
  if (fails_only(outcomes, is_oblong) && !fails_only(outcomes, is_padded))
    return "swapped axes: only square sizes are right. Check which size goes with which dimension, "
           "and each row's length.";
  if (std::ranges::all_of(outcomes, has_only_whole_numbers) &&
      std::fmod(shown.test.expected[0].value, 1) != 0)
    return "every result is a whole number. Is the sum an int, or is there an integer division?";
  return {};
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

const char* likely_cause(OclgrindError::Kind kind) {
  using enum OclgrindError::Kind;
  if (kind == divergence)
    return "a divergent barrier. Every item of a group must reach it, so it cannot stand in a "
           "branch or after an early return.";
  if (kind == uninitialized)
    return "a value that was never set. Local memory starts as garbage, and garbage times 0 can be "
           "NaN.";
  if (kind == data_race)
    return "a race: a missing barrier or atomic, or an element with two owners.";
  return kind == invalid_access ? "an index is out of bounds." : "";
}

// The checker's own advice may be to change the launch or a buffer, which the reader cannot do.
std::string likely_cause(const Json& report, const Case& test) {
  const std::string kind = report["kind"], what = report["what"];
  std::string fix = report["fix"];
  if (kind == "nan") return "the kernel makes a NaN: " + fix;
  if (kind == "misaligned" || contains(what, "private memory")) return fix;
  if (contains(what, "local memory")) {
    if (kind != "bounds")
      return (contains(fix, "barrier") ? "a missing barrier: " : "a race: ") + fix;
    return "an index is out of bounds in local memory, which has room for one group. Is it a "
           "global id?";
  }
  const auto has_work = [&](std::size_t id, std::size_t count) { return id - test.offset < count; };
  if (!std::ranges::equal(report["item"].get<Size>(), test.items, has_work))
    return "no guard, or one that lets too much through. The launch is rounded up to whole groups, "
           "and the extra items must not go out of bounds.";
  if (kind == "bounds")
    return "an index is out of bounds: no guard for the edges, a wrong offset, or the wrong length "
           "for a row.";
  // The first size is a single group, so a race that begins later is likely between groups.
  return fmt::format(
      "a race: two items use one element of a buffer, and one of them writes. {} Give each element "
      "one owner, or use an atomic.",
      test.groups() > 1 ? "Is a local id used where the global id or the group id belongs?"
                        : "Does every item do the whole job?");
}

}  // namespace

Fault diagnose(const Outcomes& outcomes) {
  const auto shown = std::ranges::find_if_not(outcomes, &Outcome::right);
  if (shown == outcomes.end()) return {};
  Fault fault{"it changed an input"};
  const auto first = static_cast<std::size_t>(
      std::ranges::find_if(shown->cells, [](Cell cell) { return cell != Cell::right; }) -
      shown->cells.begin());
  if (first < shown->cells.size()) {
    fault = {first_wrong_element(*shown, first), map_of(*shown, first)};
  } else if (shown->wrong_count) {
    fault.what =
        fmt::format("the count should be {} and is {}", shown->cells.size(), *shown->wrong_count);
  }
  const std::string cause = find_cause(outcomes, *shown);
  // The checker leaves out a bad access, and that can leave an output blank too.
  const bool is_blank =
      writes_nothing(*shown) || std::ranges::count(shown->values, 0) == std::ssize(shown->values);
  return {fmt::format("for {}, {}", shown->test.name, fault.what), fault.details,
          cause.empty() ? guess_cause(outcomes, *shown) : cause,
          cause.empty() || (is_blank && cause != unset_local_memory)};
}

Fault diagnose(const Json& report, const Case& test) {
  const std::string what = fmt::format("for {}, {}", test.name, report.value("what", "")),
                    lines = report["details"];
  // The line that launched the kernel is the grader's own.
  std::string details =
      wrap(what, "cltour-check: ") + lines.substr(0, lines.find("; launched at")) + '\n';
  if (report["kind"] != "bounds") details += wrap(report.value("why", ""), "Why: ");
  return {what, details, likely_cause(report, test), report["kind"] == "nan"};
}

Fault diagnose(const OclgrindError& error) {
  const std::string what = "Oclgrind found: " + error.what;
  return {what, what + '\n' + error.details, likely_cause(error.kind)};
}

}  // namespace cltour::exercise
