// One function: its hidden parameters, and the walk through its body.
#include <regex>

#include "rewriter.hpp"

namespace cltour::instrument {
namespace {

// A kernel that another calls has a plain copy, with this after its name.
constexpr const char* copy_suffix = "_cltour_copy";

bool returns_pointer(CXCursor function) {
  return is_pointer(clang_getCursorResultType(function));
}

std::size_t closing_parenthesis(std::string_view text) {
  std::size_t at = 0;
  for (int depth = 0; at < text.size(); ++at) {
    if (text[at] == '(') ++depth;
    if (text[at] == ')' && --depth == 0) break;
  }
  return at;
}

// Dividing by a constant may become a product, which is fused into a sum only if it is left bare.
bool may_make_nan(const Node& division) {
  return value_of(division.children.back()).value_or(0) == 0 &&
         std::isnan(value_of(division).value_or(NAN));
}

}  // namespace

std::vector<CXCursor> parameters_of(CXCursor function) {
  std::vector<CXCursor> parameters(std::max(clang_Cursor_getNumArguments(function), 0));
  for (unsigned i = 0; i < parameters.size(); ++i)
    parameters[i] = clang_Cursor_getArgument(function, i);
  return parameters;
}

// libclang has no name for the attribute, so it is known by its text.
bool is_kernel(CXCursor function) {
  return std::ranges::any_of(children_of(function), [&](CXCursor child) {
    if (child.kind != CXCursor_UnexposedAttr) return false;
    CXTranslationUnit unit = clang_Cursor_getTranslationUnit(function);
    CXToken* token = clang_getToken(unit, clang_getCursorLocation(child));
    const std::string word = token ? take_string(clang_getTokenSpelling(unit, *token)) : "";
    clang_disposeTokens(unit, token, 1);
    return word == "kernel" || word == "__kernel";
  });
}

bool is_defined(CXCursor function) {
  const CXCursor definition = clang_getCursorDefinition(function);
  return clang_Location_isFromMainFile(clang_getCursorLocation(definition)) != 0;
}

bool has_bounds(CXType type) {
  return is_pointer(type) || is_sampler(type);
}

FunctionRewriter::FunctionRewriter(Program& program, CXCursor function, bool as_kernel)
    : program_(program), function_(Syntax::tree_of(function)), as_kernel_(as_kernel) {}

std::string FunctionRewriter::rewrite() {
  std::vector<Edit> edits = edit_signature();
  if (!clang_isCursorDefinition(function_.cursor)) return syntax_.render(function_, edits);

  Node& body = function_.children.back();
  find_addressed_pointers(body);
  std::string start = as_kernel_ ? begin_kernel() : "";
  visit_children(body);
  for (const CXCursor parameter :
       as_kernel_ ? std::vector<CXCursor>() : parameters_of(function_.cursor))
    bounds_variables_.erase(bounds_variable(position_of(parameter)));
  for (const std::string& variable : bounds_variables_)
    start.insert(0, fmt::format("cltour_Bounds {} = cltour_nothing();\n", variable));

  // Some pragmas must come first in their block.
  static const std::regex pragmas(R"(\{(\s*#pragma (OPENCL|STDC|clang fp).*)*)");
  const std::string_view text = syntax_.text(body);
  std::cmatch opening;
  std::regex_search(text.data(), text.data() + text.size(), opening, pragmas);
  edits.push_back({body.begin + opening.length(), "\n" + start});
  if (as_kernel_ && program_.counts)
    body.children.push_back(
        {.begin = body.end - 1, .end = body.end - 1, .before = "cltour_end_counts(cltour_item);"});
  return syntax_.render(function_, edits);
}

std::vector<Edit> FunctionRewriter::edit_signature() {
  const std::vector<CXCursor> parameters = parameters_of(function_.cursor);
  std::string hidden = as_kernel_ ? "CLTOUR_KERNEL_PARAMETERS" : "private cltour_Item* cltour_item";
  for (const CXCursor parameter : parameters) {
    if (!as_kernel_ && has_bounds(clang_getCursorType(parameter)))
      hidden += ", cltour_Bounds " + bounds_variable(position_of(parameter));
  }
  if (returns_pointer(function_.cursor)) hidden += ", private cltour_Bounds* cltour_returned";

  const std::size_t name = position_of(function_.cursor);
  const std::size_t open = name + syntax_.text(name, function_.end).find('(');
  const std::size_t close = open + closing_parenthesis(syntax_.text(open, function_.end));
  std::vector<Edit> edits = {parameters.empty() ? Edit{open + 1, hidden, close - open - 1}
                                                : Edit{close, ", " + hidden}};
  if (!as_kernel_ && is_kernel(function_.cursor)) {
    // Its attributes are for kernels only.
    const std::size_t name_end = name + function_.name().size();
    edits.push_back(
        {function_.begin, "void " + function_.name() + copy_suffix, name_end - function_.begin});
  } else if (clang_Cursor_isFunctionInlined(function_.cursor)) {
    // An inline function exists nowhere else, and the checks may make it too long to be chosen.
    edits.push_back({function_.begin, "__attribute__((always_inline)) "});
  }
  return edits;
}

std::string FunctionRewriter::begin_kernel() {
  std::string start = "CLTOUR_BEGIN_KERNEL\n";
  for (const CXCursor parameter : parameters_of(function_.cursor)) {
    const CXType type = clang_getCursorType(parameter);
    const std::string name = take_string(clang_getCursorSpelling(parameter));
    if (name.empty()) throw Refusal("a parameter has no name");
    if (is_sampler(type)) {
      start += fmt::format("{}.size = cltour_given.memory[{}].size;\n",
                           bounds_variable(position_of(parameter)), given_.size());
      given_.push_back(parameter);
    } else if (is_pointer(type)) {
      start += adopt(parameter, name, space_of(element_of(type)));
    } else if (const Reals reals = reals_in(type)) {
      start += fmt::format("cltour_item->was_given_nan |= cltour_has_nan__private(&{}, {});\n",
                           name, reals.text());
    }
  }
  return start;
}

std::string FunctionRewriter::adopt(CXCursor variable, const std::string& pointer, Space space) {
  given_.push_back(variable);
  return fmt::format("{} = CLTOUR_ADOPT(CLTOUR_ADDRESS{}({}), {}, {}, {});\n",
                     bounds_variable(position_of(variable)), keyword_of(space), pointer,
                     object_number(variable), static_cast<int>(space), given_.size() - 1);
}

void FunctionRewriter::visit_children(Node& node) {
  for (Node& child : node.children) visit(child, Use::read);
}

void FunctionRewriter::visit(Node& node, Use use) {
  const std::string_view text = syntax_.text(node);
  if (text == "NAN") return wrap_real(node, "CLTOUR_GIVEN", false);  // That one is meant.
  if (is_transparent(node)) return visit(node.children[0], use);
  if (program_.counts) count(node);
  switch (node.kind) {
    case CXCursor_DeclStmt:
      return visit_declarations(node);
    case CXCursor_ReturnStmt:
      if (returns_pointer(function_.cursor)) send_bounds(node.children.at(0), "*cltour_returned");
      break;
    case CXCursor_UnaryOperator:
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
      return visit_operator(node, use);
    case CXCursor_CallExpr:
      return visit_call(node);
    case CXCursor_CStyleCastExpr:
      // OpenCL would read (float4)(check).x as ((float4)(check)).x.
      if (is_vector(node.type)) node.children.back().wrap("(", ")");
      if (!is_pointer(node.type)) lose(node.children.back());
      break;
    case CXCursor_InitListExpr:
      for (Node& element : node.children)
        lose(kind_of(element.type) == CXType_Void ? element.children.back() : element);
      break;
    case CXCursor_UnexposedExpr:
      if (text.starts_with("__builtin_astype") && !is_component(node))
        wrap_real(node, "CLTOUR_GIVEN", false);
      if (!is_component(node)) break;
      [[fallthrough]];
    case CXCursor_DeclRefExpr:
    case CXCursor_MemberRefExpr:
    case CXCursor_ArraySubscriptExpr:
      return visit_lvalue(node, use);
    case CXCursor_UnaryExpr:  // What sizeof is given is not read.
      for (Node& operand : node.children) visit(operand, Use::none);
      return;
    case CXCursor_GCCAsmStmt:
      throw Refusal("its program has inline assembly");
    case CXCursor_BlockExpr:
      throw Refusal("its program has blocks, as for kernels that enqueue kernels");
    default:
      break;
  }
  visit_children(node);
}

void FunctionRewriter::visit_declarations(Node& statement) {
  for (Node& variable : statement.children) {
    if (variable.kind != CXCursor_VarDecl) continue;
    const Space space = space_of(variable.type);
    if (space == Space::global && !is_const(variable.type))
      throw Refusal("its program has a global variable");
    if (space == Space::local)
      statement.after += adopt(variable.cursor, "&" + variable.name(), space);
    // An array's size comes among the children too, and a constant's value must stay one.
    if (space != Space::private_ || is_sampler(variable.type) || variable.children.empty() ||
        clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(variable.cursor)))
      continue;
    Node& value = variable.children.back();
    if (kind_of(variable.type) == CXType_Pointer) {
      const std::optional<Variable> followed = followed_variable(variable);
      program_.flow.assign(followed.value_or(lost), variables_behind(origin_of(value)));
      if (followed) send_bounds(value, bounds_variable(*followed));
    }
    visit(value, Use::read);
  }
}

void FunctionRewriter::visit_operator(Node& node, Use use) {
  const std::string_view sign = syntax_.operator_of(node);
  const bool is_unary = node.kind == CXCursor_UnaryOperator;
  if (is_unary && sign == "*") return visit_lvalue(node, use);
  if (is_unary && sign == "&") return visit(node.children[0], Use::none);
  if (sign == ",") look_for_decimal_comma(node);
  if (sign == "=") return visit_assignment(node, Use::write);
  if (sign == "++" || sign == "--" || node.kind == CXCursor_CompoundAssignOperator)
    return visit_assignment(node, Use::update);
  if (sign == "/" && may_make_nan(node)) wrap_real(node, "CLTOUR_MADE", true);
  visit_children(node);
}

void FunctionRewriter::visit_assignment(Node& node, Use use) {
  Node& left = node.children[0];
  if (use == Use::write && is_pointer(left.type)) {
    const std::optional<Variable> followed = followed_variable(bare(left));
    Node& origin = origin_of(node.children[1]);
    program_.flow.assign(followed.value_or(lost), variables_behind(origin));
    // The right side may still need the pointer's old bounds.
    if (followed) {
      node.wrap("(", fmt::format(", {} = {}, {})", bounds_variable(*followed), bounds_of(origin),
                                 bare(left).name()));
    }
  }
  visit_lvalue(left, use, &node);
  if (syntax_.operator_of(node) == "/=" && may_make_nan(node)) wrap_real(node, "CLTOUR_MADE", true);
  if (node.children.size() == 2) visit(node.children[1], Use::read);
}

void FunctionRewriter::visit_call(Node& call) {
  const CXCursor callee = clang_getCursorDefinition(call.declaration());
  const bool is_relaxed =
      call.name().ends_with("_explicit") && contains(syntax_.text(call), "memory_order_relaxed");
  program_.calls[function_.name()].insert(is_relaxed ? "a relaxed atomic" : call.name());
  if (!is_defined(call.declaration())) return visit_builtin(call, call.name());

  const std::vector<CXCursor> parameters = parameters_of(callee);
  std::string hidden = "cltour_item";
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    Node& argument = call.children.at(i + 1);
    const CXType type = clang_getCursorType(parameters[i]);
    if (is_sampler(type)) hidden += ", " + bounds_of_sampler(argument);
    if (!is_pointer(type)) continue;
    program_.flow.assign(position_of(parameters[i]), variables_behind(origin_of(argument)));
    hidden += ", " + bounds_of(origin_of(argument));
  }
  if (returns_pointer(callee))
    hidden +=
        ", &" + (call.returns_bounds_to.empty() ? new_bounds_variable() : call.returns_bounds_to);
  visit_children(call);

  if (is_kernel(callee)) {
    program_.called_kernels.insert(call.name());
    call.children[0].after += copy_suffix;
  }
  // An empty node just before the closing parenthesis.
  call.children.push_back({.begin = call.end - 1,
                           .end = call.end - 1,
                           .before = (parameters.empty() ? "" : ", ") + hidden});
}

// With -D SCALE=0,5 the expression x * SCALE is two, of which the first is x * 0.
void FunctionRewriter::look_for_decimal_comma(const Node& comma) {
  static const std::regex decimal(R"(=-?(\d+),(\d+f?))");
  for (const auto& [name, value] : program_.options.macros) {
    std::smatch digits;
    if (!std::regex_match(value, digits, decimal)) continue;
    const std::size_t at = comma.children[0].end;
    if (syntax_.text(at - digits.length(1), at + 1 + digits.length(2)) !=
        digits.str(1) + "," + digits.str(2))
      continue;
    program_.decimal_commas[name + value] = Syntax::line_of(comma).number;
  }
}

}  // namespace cltour::instrument
