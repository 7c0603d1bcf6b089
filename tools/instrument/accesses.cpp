// Putting a check around each expression that reads or writes memory.
#include "rewriter.hpp"

namespace cltour::instrument {
namespace {

// A stamp in a race's cell has room for so many.
constexpr std::size_t most_sites = 1 << 15;

// The lanes of a vector that a name such as "xy", "s1F" or "even" picks. Nothing for an index.
std::vector<std::size_t> lanes_named(std::string_view name, std::size_t count) {
  const std::size_t half = (count + 1) / 2;
  std::vector<std::size_t> lanes;
  if (name == "lo" || name == "hi" || name == "even" || name == "odd") {
    for (std::size_t i = 0; i < half; ++i)
      lanes.push_back(name == "lo" ? i : name == "hi" ? half + i : 2 * i + (name == "odd" ? 1 : 0));
  } else if (name.starts_with('s') || name.starts_with('S')) {
    for (const char digit : name.substr(1))
      lanes.push_back(std::stoul(std::string(1, digit), nullptr, 16));
  } else if (!name.ends_with(']')) {
    for (const char letter : name) lanes.push_back(std::string_view("xyzwrgba").find(letter) % 4);
  }
  return lanes;
}

// A pointer to a member of a packed struct would claim an alignment that it lacks. Gives the member
// whose whole struct must be checked instead.
Node* packed_member_in(Node& lvalue, std::size_t alignment) {
  Node& node = bare(lvalue);
  const bool is_member = node.kind == CXCursor_MemberRefExpr;
  if ((!is_member && node.kind != CXCursor_ArraySubscriptExpr) || node.children.empty()) return {};
  Node& whole = bare(node.children[0]);
  const bool is_through_pointer = kind_of(whole.type) == CXType_Pointer;
  if (Node* outer = is_through_pointer ? nullptr : packed_member_in(whole, alignment)) return outer;
  if (!is_member) return {};
  const bool is_packed =
      alignment_of(is_pointer(whole.type) ? element_of(whole.type) : whole.type) < alignment ||
      clang_Cursor_getOffsetOfField(node.declaration()) / 8 % alignment != 0;
  return is_packed ? &node : nullptr;
}

// Such as x, x.y or table[2] in private or constant memory, which cannot be wrong.
bool is_plain_variable(Node& lvalue) {
  Node& node = bare(lvalue);
  if (node.kind == CXCursor_UnaryOperator) return false;
  if (node.kind != CXCursor_MemberRefExpr && node.kind != CXCursor_ArraySubscriptExpr) return true;
  if (node.children.empty()) return true;
  Node& whole = bare(node.children[0]);
  if (node.kind == CXCursor_MemberRefExpr)
    return !is_pointer(whole.type) && is_plain_variable(whole);
  const Node& index = bare(node.children.back());
  const bool is_named =
      whole.kind == CXCursor_DeclRefExpr && whole.declaration().kind == CXCursor_VarDecl;
  if (!is_array(whole.type) || index.kind != CXCursor_IntegerLiteral ||
      !(is_named || whole.kind == CXCursor_MemberRefExpr))
    return false;
  const bool is_inside = value_of(index) < clang_getNumElements(clang_getCanonicalType(whole.type));
  return is_inside && is_plain_variable(whole);
}

bool has_our_call(const Node& node) {
  return (node.kind == CXCursor_CallExpr && is_defined(node.declaration())) ||
         std::ranges::any_of(node.children, has_our_call);
}

// A struct or an enum may have no name, or one that a variable hides, so __typeof__ is safer. But a
// call in its text would lack the hidden arguments.
bool is_named_by_text(const Node& node) {
  return (kind_of(node.type) == CXType_Record || kind_of(node.type) == CXType_Enum) &&
         !has_our_call(node);
}

std::size_t lowest_bit(std::size_t number) {
  return number & -number;
}

}  // namespace

bool is_component(const Node& node) {
  if (node.children.empty() || is_transparent(node)) return false;
  const CXType whole = node.children[0].type;
  if (node.kind == CXCursor_ArraySubscriptExpr) return is_vector(whole);
  return node.kind == CXCursor_UnexposedExpr && node.children[0].begin == node.begin &&
         is_vector(is_pointer(whole) ? element_of(whole) : whole);
}

std::optional<FunctionRewriter::Target> FunctionRewriter::target_of(Node& lvalue, Use use) {
  Node& node = bare(lvalue);
  if (use == Use::none || is_array(node.type) || size_of(node.type) == 0) return {};
  if (is_component(node)) {
    Node& whole = node.children[0];
    std::optional<Target> target = is_pointer(whole.type)
                                       ? Target{&whole, true, {use, element_of(whole.type)}}
                                       : target_of(whole, use);
    if (!target || !target->access.is_watched_for_races) return target;
    const std::string_view text = syntax_.text(whole.end, node.end);
    std::vector<std::size_t>& of_whole = target->access.lanes;
    std::vector<std::size_t> lanes =
        lanes_named(trim(text.substr(text.find_last_of(".>") + 1)),
                    of_whole.empty() ? lanes_of(target->access.type) : of_whole.size());
    for (std::size_t& lane : lanes) lane = lane < of_whole.size() ? of_whole[lane] : lane;
    of_whole = lanes;
    target->access.is_watched_for_races = !lanes.empty();
    return target;
  }

  const bool is_lvalue = node.kind == CXCursor_ArraySubscriptExpr ||
                         node.kind == CXCursor_MemberRefExpr || node.kind == CXCursor_DeclRefExpr ||
                         (node.kind == CXCursor_UnaryOperator && syntax_.operator_of(node) == "*");
  const Space space = space_of(node.type);
  if (!is_lvalue || (space != Space::local && is_plain_variable(node))) return {};
  Node* member = packed_member_in(node, alignment_of(node.type));
  if (!member)
    return Target{&node, false, {.use = use, .type = node.type, .spelling = type_of(node)}};
  Node& whole = member->children[0];
  Target target{&whole,
                is_pointer(whole.type),
                {use, is_pointer(whole.type) ? element_of(whole.type) : whole.type}};
  target.access.is_watched_for_races = false;
  return target;
}

void FunctionRewriter::visit_lvalue(Node& lvalue, Use use, Node* store) {
  const std::optional<Target> target = target_of(lvalue, use);
  if (!target) {
    // A number that is read from a union may be another member's bits.
    const Node& node = bare(lvalue);
    if (use == Use::read && node.kind == CXCursor_MemberRefExpr &&
        clang_getCursorSemanticParent(node.declaration()).kind == CXCursor_UnionDecl)
      wrap_real(lvalue, "CLTOUR_GIVEN", false);
    return visit_address(lvalue);
  }

  if (use == Use::read && target->access.alignment < 4) wrap_real(lvalue, "CLTOUR_GIVEN", false);
  Node& node = *target->node;
  const Access& access = target->access;
  Node& origin = target->is_pointer ? origin_of(node) : origin_of_lvalue(node);
  const std::string described = describe(node, access, variables_behind(origin));
  const bool checks_value =
      store && space_of(access.type) != Space::private_ && !is_pointer(store->type);
  if (checks_value) {
    store->wrap(fmt::format("CLTOUR_STORE({}, {}, {}, ", value_type_of(store->children[0]),
                            reals_in(store->type).text(), described),
                ")");
  }
  const auto [opening, closing] =
      check_of(access, described, bounds_for(*target, origin), checks_value);
  if (target->is_pointer)
    node.wrap(opening, closing);
  else
    node.wrap("(*" + opening + "&", closing + ")");
  visit_address(lvalue);
}

// Visits what must be computed to find the lvalue, which is not itself read.
void FunctionRewriter::visit_address(Node& lvalue) {
  Node& node = bare(lvalue);
  const bool is_part = is_component(node) || node.kind == CXCursor_MemberRefExpr;
  const bool is_found_by_pointer =
      node.kind == CXCursor_ArraySubscriptExpr ||
      (node.kind == CXCursor_UnaryOperator && syntax_.operator_of(node) == "*");
  if (!is_part && !is_found_by_pointer) {
    if (node.kind != CXCursor_DeclRefExpr) visit(node, Use::none);
    return;
  }
  for (Node& child : node.children) {
    const bool is_whole = is_part && &child == node.children.data() && !is_pointer(child.type);
    visit(child, is_whole ? Use::none : Use::read);
  }
}

// An array within another, or within a struct, has bounds of its own.
std::string FunctionRewriter::bounds_for(const Target& target, Node& origin) {
  std::string bounds = bounds_of(origin);
  if (target.is_pointer || target.node->kind != CXCursor_ArraySubscriptExpr) return bounds;
  Node& row = bare(target.node->children[0]);
  const bool is_inner = row.kind == CXCursor_ArraySubscriptExpr && row.children.size() == 2;
  if (kind_of(row.type) != CXType_ConstantArray ||
      (!is_inner && row.kind != CXCursor_MemberRefExpr))
    return bounds;
  // By custom, tile[0][i] runs through all rows, and a member of one element stands for many.
  if (is_inner ? syntax_.text(row.children[1]) == "0"
               : size_of(row.type) <= size_of(target.access.type))
    return bounds;
  std::string of_row = new_bounds_variable();
  row.wrap(fmt::format("CLTOUR_ROW({}, {}, {}, {}, {}, ", target.access.spelling,
                       keyword_of(space_of(target.access.type)), of_row, bounds, size_of(row.type)),
           ")");
  return of_row;
}

// Adds a site and notes the use. Returns the device code's cltour_Access.
std::string FunctionRewriter::describe(const Node& where, const Access& access,
                                       const Variables& through) {
  const std::size_t size = size_of(access.type) * access.count;
  std::size_t lane_size = size, lanes = 1;
  if (!access.lanes.empty() || lanes_of(access.type) == 3) {
    lane_size = size_of(element_of(access.type));
    lanes = access.lanes.empty() ? 0b111 : 0;
    for (const std::size_t lane : access.lanes) lanes |= std::size_t{1} << lane;
  }
  const bool writes = access.use != Use::read && access.use != Use::atomic_read;
  program_.flow.use(through, {access.use != Use::write, writes, false,
                              std::min(lowest_bit(lane_size), access.alignment)});
  std::size_t& largest = program_.largest_access[space_of(access.type)];
  largest = std::max(largest, size);

  constexpr std::array verbs = {
      "reads", "writes", "updates", "atomically updates", "atomically updates", "atomically reads"};
  const std::size_t site =
      add_site(where, {{"verb", verbs.at(static_cast<std::size_t>(access.use))},
                       {"size", size},
                       {"type", value_spelling_of(access.type)},
                       {"alignment", access.alignment}});
  // A NaN in private memory is the item's own, unless a cast has made it from other bits.
  const bool is_own =
      space_of(access.type) == Space::private_ && !contains(syntax_.text(where), "*)");
  return fmt::format("((cltour_Access){{{}, {}, {}, {}, {}, {}, {}}})", site,
                     static_cast<int>(access.use), size, access.alignment, lane_size,
                     access.is_watched_for_races ? lanes : 0,
                     (is_own ? Reals() : reals_in(access.type, access.count)).text());
}

std::pair<std::string, std::string> FunctionRewriter::check_of(const Access& access,
                                                               const std::string& described,
                                                               const std::string& bounds,
                                                               bool fills_place) {
  return {fmt::format("(({}*)cltour_check{}(cltour_item, ", access.spelling,
                      keyword_of(space_of(access.type))),
          fmt::format(", {}, {}, {}))", bounds, described, fills_place ? "&cltour_place" : "0")};
}

std::size_t FunctionRewriter::add_site(const Node& where, Json facts) {
  if (program_.sites.size() == most_sites)
    throw Refusal(fmt::format("its program has over {} places to check", most_sites - 1));
  const Line line = Syntax::line_of(where);
  facts.update(
      {{"file", line.file}, {"line", line.number}, {"code", shortened(syntax_.text(where), 80)}});
  program_.sites.push_back(facts);
  return program_.sites.size() - 1;
}

std::string FunctionRewriter::type_of(const Node& node) const {
  return is_named_by_text(node) ? fmt::format("__typeof__({})", syntax_.text(node))
                                : spelling_of(node.type);
}

std::string FunctionRewriter::value_type_of(const Node& node) const {
  return is_named_by_text(node) ? fmt::format("__typeof__((0, {}))", syntax_.text(node))
                                : value_spelling_of(node.type);
}

// If the value has floats or doubles, one of the macros of values.h goes around it.
void FunctionRewriter::wrap_real(Node& value, const char* macro, bool has_site) {
  const Reals reals = reals_in(value.type);
  if (!reals || is_array(value.type)) return;
  value.wrap(fmt::format("{}({}, {}, {}", macro, value_type_of(value), reals.text(),
                         has_site ? fmt::format("{}, ", add_site(value)) : ""),
             ")");
}

}  // namespace cltour::instrument
