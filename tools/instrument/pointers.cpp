// Where a pointer comes from, and how its bounds travel with it.
#include "rewriter.hpp"

namespace cltour::instrument {
namespace {

bool is_null(const Node& origin) {
  return origin.kind == CXCursor_IntegerLiteral || origin.kind == CXCursor_MacroExpansion;
}

bool is_our_call(const Node& origin) {
  return origin.kind == CXCursor_CallExpr && is_defined(origin.declaration());
}

// As opposed to a pointer, which only leads to one.
bool is_object(CXCursor variable) {
  const CXType type = clang_getCursorType(variable);
  return variable.kind == CXCursor_ParmDecl ? !has_bounds(type)
                                            : kind_of(type) != CXType_Pointer && !is_sampler(type);
}

bool is_linear_filter(Node sampler) {
  if (sampler.kind == CXCursor_DeclRefExpr) sampler = Syntax::tree_of(sampler.declaration());
  if (sampler.kind == CXCursor_VarDecl)
    return !sampler.children.empty() && is_linear_filter(bare(sampler.children.back()));
  constexpr int linear_filter = 0x20;
  return static_cast<int>(value_of(sampler).value_or(0)) & linear_filter;
}

}  // namespace

// In &p, the variable p is itself the object, and not what it points to.
Node* FunctionRewriter::pointer_addressed_by(Node& node) const {
  if (node.kind != CXCursor_UnaryOperator || syntax_.operator_of(node) != "&") return nullptr;
  Node& operand = bare(node.children[0]);
  return operand.kind == CXCursor_DeclRefExpr && !is_object(operand.declaration()) ? &operand
                                                                                   : nullptr;
}

void FunctionRewriter::find_addressed_pointers(Node& node) {
  if (const Node* pointer = pointer_addressed_by(node)) {
    addressed_.insert(position_of(pointer->declaration()));
    program_.flow.assign(lost, {position_of(pointer->declaration())});
  }
  for (Node& child : node.children) find_addressed_pointers(child);
}

Node& FunctionRewriter::origin_of(Node& pointer) {
  Node& node = bare(pointer);
  const std::string_view sign = syntax_.operator_of(node);
  switch (node.kind) {
    case CXCursor_CStyleCastExpr: {
      Node& operand = node.children.back();
      return is_pointer(operand.type) || is_null(bare(operand)) ? origin_of(operand) : node;
    }
    case CXCursor_UnaryOperator:
      if (sign == "&")
        return pointer_addressed_by(node) ? node : origin_of_lvalue(node.children[0]);
      if (sign == "++" || sign == "--") return origin_of(node.children[0]);
      [[fallthrough]];
    case CXCursor_ArraySubscriptExpr:
    case CXCursor_MemberRefExpr:
      return is_array(node.type) ? origin_of_lvalue(node) : node;
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
      if (sign == "=" || node.children.size() != 2) return node;
      return origin_of(node.children[sign == "," || !is_pointer(node.children[0].type) ? 1 : 0]);
    default:
      return node;
  }
}

Node& FunctionRewriter::origin_of_lvalue(Node& lvalue) {
  Node& node = bare(lvalue);
  const bool is_part = node.kind == CXCursor_ArraySubscriptExpr ||
                       node.kind == CXCursor_MemberRefExpr || node.kind == CXCursor_UnexposedExpr ||
                       (node.kind == CXCursor_UnaryOperator && syntax_.operator_of(node) == "*");
  if (!is_part || node.children.empty()) return node;
  for (Node& child : node.children) {
    if (is_pointer(child.type)) return origin_of(child);
  }
  return origin_of_lvalue(node.children[0]);
}

std::optional<Variable> FunctionRewriter::followed_variable(const Node& node) const {
  if (node.kind != CXCursor_DeclRefExpr && node.kind != CXCursor_VarDecl) return {};
  const Variable variable = position_of(node.declaration());
  const bool is_ours = variable > function_.begin && variable < function_.end;
  if (addressed_.contains(variable) || (!is_ours && !is_object(node.declaration()))) return {};
  return variable;
}

Variables FunctionRewriter::variables_behind(Node& origin) {
  if (const auto variable = followed_variable(origin)) return {*variable};
  if (is_null(origin)) return {};
  const bool is_choice = origin.kind == CXCursor_ConditionalOperator;
  Variables variables = is_choice ? Variables() : Variables{lost};
  // A function may return any of its arguments, though hardly a const one as one that is not.
  for (std::size_t i = 1; (is_choice || is_our_call(origin)) && i < origin.children.size(); ++i) {
    Node& one = origin.children[i];
    if (is_pointer(one.type) &&
        (is_choice || !is_pointer(origin.type) || is_const(element_of(origin.type)) ||
         !is_const(element_of(one.type))))
      variables.merge(variables_behind(origin_of(one)));
  }
  return variables;
}

std::string FunctionRewriter::bounds_of(Node& origin) {
  if (is_null(origin)) return "cltour_nothing()";
  if (const Node* pointer = pointer_addressed_by(origin)) return bounds_of_object(*pointer);
  if (const auto variable = followed_variable(origin)) {
    const CXCursor declaration = origin.declaration();
    const bool is_local = space_of(clang_getCursorType(declaration)) == Space::local;
    return is_object(declaration) && !is_local ? bounds_of_object(origin)
                                               : bounds_variable(*variable);
  }
  if (origin.kind == CXCursor_ConditionalOperator || is_our_call(origin)) {
    std::string variable = new_bounds_variable();
    send_bounds(origin, variable);
    return variable;
  }
  program_.loses_pointers = true;
  return "cltour_lost()";
}

std::string FunctionRewriter::bounds_of_object(const Node& name) {
  const Space space = space_of(clang_getCursorType(name.declaration()));
  return fmt::format("cltour_object(CLTOUR_ADDRESS{0}(&{1}), sizeof {1}, {2}, {3})",
                     keyword_of(space), name.name(), object_number(name.declaration()),
                     static_cast<int>(space));
}

std::string FunctionRewriter::bounds_of_sampler(Node& sampler) {
  Node& origin = bare(sampler);
  if (origin.kind == CXCursor_DeclRefExpr && origin.declaration().kind == CXCursor_ParmDecl)
    return bounds_variable(position_of(origin.declaration()));
  return fmt::format("cltour_object(0, {:d}, 0, 0)", is_linear_filter(origin));
}

void FunctionRewriter::send_bounds(Node& pointer, const std::string& destination) {
  Node& origin = origin_of(pointer);
  if (origin.kind == CXCursor_ConditionalOperator && origin.children.size() == 3) {
    send_bounds(origin.children[1], destination);
    send_bounds(origin.children[2], destination);
  } else if (is_our_call(origin)) {
    origin.returns_bounds_to = destination;
  } else if (!is_null(origin)) {  // After a comma, 0 would no longer be a pointer.
    pointer.wrap(fmt::format("({} = {}, ", destination, bounds_of(origin)), ")");
  }
}

std::string FunctionRewriter::bounds_variable(Variable variable) {
  return *bounds_variables_.insert(fmt::format("cltour_bounds_{}", variable)).first;
}

std::string FunctionRewriter::new_bounds_variable() {
  return *bounds_variables_.insert(fmt::format("cltour_held_{}", bounds_variables_.size())).first;
}

std::size_t FunctionRewriter::object_number(CXCursor variable) {
  const auto [entry, is_new] =
      program_.object_numbers.try_emplace(position_of(variable), program_.objects.size());
  if (!is_new) return entry->second;
  const CXType type = clang_getCursorType(variable);
  const CXType element = innermost_of(is_pointer(type) ? element_of(type) : type);
  program_.objects.push_back(
      {{"name", take_string(clang_getCursorSpelling(variable))},
       {"space", keyword_of(space_of(is_object(variable) ? type : element_of(type))).substr(2)},
       {"is_argument", !is_object(variable)},
       {"element", value_spelling_of(element)},
       {"element_size", size_of(element)},
       {"layout", layout_of(element)}});
  return entry->second;
}

void FunctionRewriter::lose(Node& pointer) {
  if (is_pointer(pointer.type)) program_.flow.assign(lost, variables_behind(origin_of(pointer)));
}

}  // namespace cltour::instrument
