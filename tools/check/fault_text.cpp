// A fault inside a kernel, in words: what, where, who, and the likeliest fix.
#include "faults.hpp"

namespace cltour::check {
namespace {

Size first_of(const cltour_u32 (&numbers)[3], const cltour_Fault& seen) {
  return {numbers, numbers + std::clamp(seen.shape.dimensions, 1U, 3U)};
}

std::string item_text(const Size& id) {
  return id.size() == 1 ? std::to_string(id[0]) : format_position(id);
}

// The twin numbers items group by group, from 1.
Size global_id(std::size_t number, const cltour_Fault& seen) {
  const Size local = first_of(seen.shape.local_size, seen);
  std::size_t group = (number - 1) / product(local), in_group = (number - 1) % product(local);
  Size id = first_of(seen.shape.global_offset, seen);
  for (std::size_t i = 0; i < id.size(); ++i) {
    const std::size_t groups = divide_up(seen.shape.global_size[i], local[i]);
    id[i] += group % groups * local[i] + in_group % local[i];
    group /= groups, in_group /= local[i];
  }
  return id;
}

bool is_same_group(const cltour_Fault& seen) {
  const std::size_t size = product(first_of(seen.shape.local_size, seen));
  return (seen.item - 1) / size == (seen.other_item - 1) / size;
}

std::string object_text(const Fault& fault) {
  const char* part = fault.object.value("layout", "").empty() ? "a row of " : "an array within ";
  const std::string kind = fault.seen.number ? fmt::format("buffer {}", fault.seen.number)
                                             : fault.object.value("space", "") + " memory";
  return fmt::format("{}`{}` ({}, {} bytes)", fault.seen.is_row ? part : "",
                     fault.object.value("name", ""), kind, with_commas(fault.seen.size));
}

std::int64_t element_size(const Fault& fault) {
  return std::max(
      fault.seen.is_row ? fault.site.value("size", 1) : fault.object.value("element_size", 1), 1);
}

std::string index_text(const Fault& fault) {
  if (fault.object.empty()) return {};
  const std::int64_t size = element_size(fault), offset = fault.seen.offset;
  return fmt::format(", at index {} of {}", offset / size - (offset % size < 0 ? 1 : 0),
                     fault.seen.size / size);
}

std::string fix_for_bounds(const Fault& fault) {
  const cltour_Fault& seen = fault.seen;
  const std::size_t elements = seen.size / element_size(fault);
  const std::size_t items = product(first_of(seen.shape.global_size, seen));
  if (seen.offset < 0)
    return "the index is below 0. An item at the edge has no neighbour there: clamp the index, or "
           "skip that item.";
  if (seen.is_row)
    return "the column must stay within its row. A tile that is read with its neighbours needs a "
           "halo.";
  if (seen.number == 0)
    return fmt::format("it has room for {}. Correct the index, or make it larger.",
                       counted(elements, "element"));
  if (fault.object.value("element", "").ends_with('3') && fault.object.value("layout", "").empty())
    return "a vector of three takes the room of four. Give the host's array that padding, or use "
           "vload3.";
  if (!fault.object.value("layout", "").empty() && seen.size % element_size(fault) != 0)
    return "the buffer holds no whole number of these structs. Give the host's struct the kernel's "
           "layout, above.";
  if (element_size(fault) > 1 && seen.size <= items &&
      items - seen.size < product(first_of(seen.shape.local_size, seen)))
    return "the buffer has as many bytes as there are items. Give its size in bytes, not in "
           "elements.";
  if (static_cast<std::uint64_t>(seen.offset) < seen.size)
    return "the access starts inside and ends outside. Guard its last element, and do the rest one "
           "by one.";
  if (seen.shape.dimensions == 1 && global_id(seen.item, seen)[0] >= elements) {
    return contains(fault.line.text, "<=") ? "the guard lets one item too many through."
                                           : "the launch has more items than there are elements. "
                                             "Guard it, as with `if (i < n)`.";
  }
  return "check the guard at the last row and column, the length of a row, and the buffer's size "
         "in bytes.";
}

Explanation explain_bounds(const Fault& fault, const std::string& does) {
  const cltour_Fault& seen = fault.seen;
  const char* why = "the memory there is something else's. The checker did not make the access.";
  if (fault.object.empty() || seen.size == 0)
    return {does + " through a pointer that leads to no buffer", why,
            "check that the pointer is set, and is not null."};
  const std::int64_t beyond = seen.offset - static_cast<std::int64_t>(seen.size),
                     size = fault.site.at("size");
  const std::string where =
      seen.offset < -size
          ? fmt::format("at {} bytes before the start of", with_commas(-seen.offset))
      : seen.offset < 0 ? "just before the start of"
      : beyond < 0      ? "across the end of"
      : beyond == 0     ? "just past the end of"
                        : fmt::format("at {} bytes past the end of", with_commas(beyond));
  return {fmt::format("{} {} {}", does, where, object_text(fault)), why, fix_for_bounds(fault)};
}

Explanation explain_race(const Fault& fault) {
  const bool is_local = fault.object.value("space", "") == "local";
  const std::string where = fmt::format("in kernel {}, two items", fault.kernel);
  if (fault.seen.kind == CLTOUR_SAME_VALUE) {
    return {
        fmt::format("{} write one same value to the same bytes of {}", where, object_text(fault)),
        "nothing orders the two. That works on most devices, but OpenCL does not promise it.",
        "let one item do it, or use an atomic."};
  }
  Explanation text{
      fmt::format("{} use the same bytes of {}, and one writes", where, object_text(fault))};
  const std::string fence = is_local ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
  text.why = is_same_group(fault.seen)
                 ? fmt::format("no barrier with {} lies between the two.", fence)
                 : "they are in different groups, and nothing orders two groups.";
  const std::string verb = fault.site.value("verb", ""),
                    other_verb = fault.other_site.value("verb", "");
  if (fault.seen.is_shared) {
    text.why = fmt::format(
        "`{}` and another argument are the same memory, and the items run in any order.",
        fault.object.value("name", ""));
    text.fix = "give the input and the output a buffer each, and swap the two between launches.";
    return text;
  }
  if (verb == "updates" && other_verb == verb)
    text.fix = "use an atomic, such as atomic_add, or give each element one owner.";
  else if (fault.seen.site == fault.seen.other_site)
    text.fix =
        "give each element one owner. Does the index depend on the right id, in every dimension?";
  else if (is_local)
    text.fix = fmt::format(
        "put barrier({}) between them, where every item of the group reaches it.", fence);
  else
    text.fix = fmt::format(
        "write to a second buffer, and swap the two between launches. Within one group, "
        "barrier({}) will do.",
        fence);
  return text;
}

Explanation explain_portability(const Fault& fault) {
  const std::string calls =
      fmt::format("kernel {} calls {}", fault.kernel, fault.site.value("function", ""));
  if (fault.site["topic"] == "24 bits") {
    return {fmt::format("{} with {}, which does not fit in 24 bits", calls, fault.seen.offset),
            "some devices multiply all 32 bits, and others only the lower 24.",
            "use the operator *."};
  }
  if (fault.site["topic"] == "relaxed math") {
    return {calls + " under relaxed math",
            "the compiler may then assume that every number is finite, and drop the test.",
            "build without -cl-fast-relaxed-math and -cl-finite-math-only, or test the bits."};
  }
  return {calls + " with a linear filter",
          "only images that are read as floats can be filtered, so the result is undefined.",
          "use CLK_FILTER_NEAREST, or a format such as CL_UNORM_INT8 and read_imagef."};
}

std::pair<const char*, Explanation> explain_fault(const Fault& fault) {
  const std::string does =
      fmt::format("kernel {} {} {}", fault.kernel, fault.site.value("verb", ""),
                  counted(fault.site.value("size", 0), "byte"));
  switch (fault.seen.kind) {
    case CLTOUR_OUT_OF_BOUNDS:
      return {"bounds", explain_bounds(fault, does)};
    case CLTOUR_MISALIGNED:
      return {"misaligned",
              {fmt::format("{} as {} at byte {} of {}", does, fault.site.value("type", ""),
                           fault.seen.offset, object_text(fault)),
               fmt::format(
                   "the address must be a multiple of {}. A CPU may not mind, but a GPU does. The "
                   "checker did not make the access.",
                   fault.site.value("alignment", 0)),
               "use vload or vstore, such as vload4, which need only an element's alignment."}};
    case CLTOUR_NAN:
      return {
          "nan",
          {fmt::format(
               "launch {} of kernel {} stores a NaN{}, though the item read none",
               fault.seen.ordinal, fault.kernel,
               fault.object.empty() ? "" : fmt::format(" in `{}`", fault.object.value("name", ""))),
           "whatever is computed from a NaN is one too.",
           fault.seen.other_item == 0
               ? "look for an infinity, as in inf - inf or 0 * inf. Values may have grown with "
                 "each launch, as with too large a time step. Or a variable was never set."
               : "keep the operands in range: 0 / 0 is a NaN, and so are the root, logarithm and "
                 "fractional power of a negative number."}};
    case CLTOUR_NOT_PORTABLE:
      return {"portability", explain_portability(fault)};
    default:
      return {"kernel-race", explain_race(fault)};
  }
}

std::string shown(const SourceLine& line) {
  return fmt::format("{}   {}\n", line.place(), shortened(line.text, 100));
}

}  // namespace

Diagnosis report_fault(const Fault& fault) {
  const cltour_Fault& seen = fault.seen;
  const auto [kind, text] = explain_fault(fault);
  const bool is_race = seen.kind == CLTOUR_RACE || seen.kind == CLTOUR_SAME_VALUE;
  const bool has_maker = seen.kind == CLTOUR_NAN && !fault.other_site.empty();
  const SourceLine& line = has_maker ? fault.other_line : fault.line;

  Diagnosis report{.kind = kind, .count = seen.launches, .second = fault.launch, .text = text};
  report.is_warning = seen.kind >= CLTOUR_SAME_VALUE;
  report.at = seen.shape.command - 1;
  report.memory = seen.number ? fmt::format("buffer {}", seen.number) : "";
  report.begin = fault.object.empty() ? 0 : seen.offset;
  report.end = fault.object.empty() ? 0 : seen.offset + fault.site.value("size", 0);
  Inside& inside =
      report.inside.emplace(Inside{line.file, line.number, line.text, global_id(seen.item, seen),
                                   fault.object.value("name", "")});
  inside.places = {line.place()};
  if (!report.is_warning || is_race)
    inside.subject =
        is_race && fault.object.value("space", "") == "local" ? "local memory" : inside.object;

  if (fault.site.value("topic", "") == "relaxed math") inside.subject = "relaxed math";

  std::string who = fmt::format("by item {} of {}", item_text(inside.item),
                                format_size(first_of(seen.shape.global_size, seen)));
  report.details = shown(line);
  if (is_race) {  // The earlier access comes first.
    report.details = fmt::format("{}item {} {} it\n{}", shown(fault.other_line),
                                 item_text(global_id(seen.other_item, seen)),
                                 fault.other_site.value("verb", ""), shown(line));
    who = fmt::format("item {} {} it", item_text(inside.item), fault.site.value("verb", ""));
    inside.other_line = fault.other_line.number;
    inside.places.push_back(fault.other_line.place());
  } else if (has_maker && fault.line.place() != line.place()) {
    report.details += std::string(seen.other_item ? "made it" : "made an infinity") +
                      " there, and stored the NaN here:\n" + shown(fault.line);
    inside.other_line = fault.line.number;
  }
  report.details +=
      fmt::format("{}{}; launched at {}\n", who, index_text(fault), fault.launch.site);
  if (seen.kind == CLTOUR_OUT_OF_BOUNDS && seen.number != 0 && !seen.is_row)
    report.details += fault.object.value("layout", "");

  report.second.kernel = fault.kernel;
  report.second.number = seen.shape.command;
  report.second.argument = inside.object;
  report.second.wrappers.insert(report.second.wrappers.end(), inside.places.begin(),
                                inside.places.end());
  return report;
}

}  // namespace cltour::check
