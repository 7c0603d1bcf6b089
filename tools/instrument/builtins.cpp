// Calls of OpenCL's own functions: those that use memory, order it, or may make a NaN.
#include <regex>

#include "rewriter.hpp"

namespace cltour::instrument {
namespace {

bool matches(const std::string& name, const char* pattern) {
  static std::map<const char*, std::regex> compiled;
  return std::regex_match(name, compiled.try_emplace(pattern, pattern).first->second);
}

// What a function does through its pointer, or nothing if it is not known.
std::optional<Use> use_by(const std::string& name, bool is_first_argument) {
  if (matches(name, "printf|prefetch|__builtin_prefetch|wait_group_events|get_fence"))
    return Use::none;
  if (matches(name, "fract|frexp|lgamma_r|modf|remquo|sincos|atomic_init")) return Use::write;
  if (!matches(name, "atom(ic)?_.*")) return {};
  if (!is_first_argument) return Use::update;
  if (name.starts_with("atomic_load")) return Use::atomic_read;
  return matches(name, ".*_(add|sub|inc|dec)(_explicit)?") ? Use::count : Use::atomic;
}

}  // namespace

void FunctionRewriter::visit_builtin(Node& call, const std::string& name) {
  if (call.children.empty()) return;
  check_portability(call, name);
  if (matches(name, "barrier|work_group_barrier")) {
    Node& flags = call.children.at(1);
    // Some drivers need flags that are constant to stay so.
    if (value_of(flags))
      call.wrap(fmt::format("(cltour_fence(cltour_item, {}), ", syntax_.text(flags)), ")");
    else
      flags.wrap("cltour_fence(cltour_item, ", ")");
  }

  if (matches(name, "nan|read_imagef|vloada?_half.*|atom(ic)?_.*|(intel_)?(sub|work)_group_.*"))
    wrap_real(call, "CLTOUR_GIVEN", false);
  // Most functions pass a NaN on at most. So do mad and fma, as far as anyone would look for it.
  else if (matches(name,
                   "(native_|half_|fast_)?(r?sqrt|log.*|pow.*|rootn|a?(sin|cos|tan)(h|pi)?|sincos|"
                   "divide|recip|fmod|rem.*|tgamma|normalize|smoothstep)"))
    wrap_real(call, "CLTOUR_MADE", true);
  if (name == "write_imagef") wrap_real(call.children.back(), "CLTOUR_CONVERTED", true);

  if (matches(name, "async_work_group(_strided)?_copy")) {
    check_copy(call, contains(name, "strided"));
  } else if (!check_vector_function(call, name)) {
    for (Node& argument : std::span(call.children).subspan(1)) {
      if (is_pointer(argument.type))
        check_pointer_argument(call, argument, use_by(name, &argument == &call.children[1]));
    }
  }
  visit_children(call);
}

void FunctionRewriter::check_pointer_argument(Node& call, Node& pointer, std::optional<Use> use) {
  if (use == Use::none) return;
  Node& origin = origin_of(pointer);
  if (!use) {
    program_.flow.use(variables_behind(origin),
                      {.reads = true, .may_write = !is_const(element_of(pointer.type))});
    return lose(pointer);
  }
  Access access{*use, element_of(pointer.type)};
  const std::string described = describe(call, access, variables_behind(origin));
  const auto [opening, closing] = check_of(access, described, bounds_of(origin), false);
  pointer.wrap(opening, closing);
}

// vload4(i, p) becomes vload4((offset = i, 0), check(p + offset * 4)). Clang computes arguments
// from left to right, and every driver's compiler is Clang.
bool FunctionRewriter::check_vector_function(Node& call, const std::string& name) {
  static const std::regex pattern(R"(v(load|store)(a?)(_half)?(\d*)(_rt.)?)");
  std::smatch parts;
  if (!std::regex_match(name, parts, pattern)) return false;
  const bool stores = parts[1] == "store", is_aligned = parts.length(2) > 0;
  Node& offset = call.children.at(stores ? 2 : 1);
  Node& pointer = call.children.back();
  const std::size_t count = parts.length(4) > 0 ? std::stoul(parts[4]) : 1;
  const std::size_t stride = is_aligned && count == 3 ? 4 : count;
  Access access{stores ? Use::write : Use::read, element_of(pointer.type), count};
  if (is_aligned) access.alignment *= stride;

  Node& origin = origin_of(pointer);
  const std::string described = describe(call, access, variables_behind(origin));
  const bool checks_value = stores && parts.length(3) == 0;
  const auto [opening, closing] = check_of(access, described, bounds_of(origin), checks_value);
  if (checks_value) {
    Node& value = call.children[1];
    call.wrap(fmt::format("CLTOUR_VSTORE({}, {}, {}, ", value_spelling_of(value.type),
                          reals_in(value.type).text(), described),
              ")");
    value.wrap("cltour_value = ", "");
  } else if (stores) {
    wrap_real(call.children[1], "CLTOUR_CONVERTED", true);
  }
  call.wrap("({ size_t cltour_offset; ", "; })");
  offset.wrap("(cltour_offset = ", ", (size_t)0)");
  pointer.wrap(opening + "(", fmt::format(") + cltour_offset * {}{}", stride, closing));
  return true;
}

// A copy that is refused copies nothing.
void FunctionRewriter::check_copy(Node& call, bool is_strided) {
  std::string variables, allowed = "true";
  for (const std::size_t side : {1, 2}) {
    Node& pointer = call.children.at(side);
    Node& origin = origin_of(pointer);
    const Access access{side == 1 ? Use::write : Use::read, element_of(pointer.type)};
    const Space space = space_of(access.type);
    variables += fmt::format("{}* cltour_side_{}; ", spelling_of(access.type), side);
    allowed += fmt::format(
        " && cltour_allows_copy(cltour_item, CLTOUR_ADDRESS{}(cltour_side_{}), {}, {}, {}, "
        "cltour_count, {})",
        keyword_of(space), side, bounds_of(origin), static_cast<int>(space),
        describe(call, access, variables_behind(origin)),
        is_strided && space == Space::global ? "cltour_stride" : "1");
    pointer.wrap(fmt::format("cltour_side_{} = ", side), "");
  }
  // The arguments are first given to a macro, which leaves the call to the end.
  call.wrap(fmt::format("({{ {}size_t cltour_count, cltour_stride; CLTOUR_CHECKED_", variables),
            "; })");
  call.children[1].before.insert(0, fmt::format("({}), ", allowed));
}

void FunctionRewriter::check_portability(Node& call, const std::string& name) {
  const auto warn_if = [&](const std::string& condition, const char* topic) {
    call.wrap(fmt::format("(cltour_not_portable_if(cltour_item, {}, {}), ", condition,
                          add_site(call, {{"topic", topic}, {"function", name}})),
              ")");
  };
  const Options& options = program_.options;
  if (matches(name, "isnan|isinf|isfinite") &&
      (options.has("-cl-fast-relaxed-math") || options.has("-cl-finite-math-only")))
    warn_if("true", "relaxed math");
  if (matches(name, "read_imageu?i") && call.children.size() > 3 &&
      is_sampler(call.children[2].type))
    warn_if(bounds_of_sampler(call.children[2]) + ".size", "linear filter");
  if (!matches(name, "mul24|mad24")) return;
  for (Node& factor : std::span(call.children).subspan(1, 2)) {
    const std::string type = number_name_of(call.type);
    factor.wrap(fmt::format("CLTOUR_24_BITS({}, {}, {}, {}, ", type, lanes_of(call.type),
                            type.starts_with("int"),
                            add_site(call, {{"topic", "24 bits"}, {"function", name}})),
                ")");
  }
}

}  // namespace cltour::instrument
