// What a counting program has besides its checks: calls of kernels/check/counts.h.
#include <regex>

#include "rewriter.hpp"

namespace cltour::instrument {
namespace {

// "float" for a float4 too. Nothing for any other number.
std::string real_name_of(CXType type) {
  const std::string name = number_name_of(is_vector(type) ? element_of(type) : type);
  return name == "float" || name == "double" || name == "half" ? name : "";
}

// A multiply-add is two. Any other function of mathematics is one, however long it takes.
std::size_t operations_of_call(const Node& call) {
  static const std::regex only_moves_or_picks(
      "(convert|read|atom|atomic|work_group|sub_group|intel|__builtin)_.*|vload.*|shuffle2?|"
      "select|bitselect|fabs|copysign|sign|f?min|f?max|clamp|step");
  const std::string name = call.name();
  if (call.children.size() < 2 || is_defined(call.declaration()) ||
      std::regex_match(name, only_moves_or_picks) || real_name_of(call.children[1].type).empty())
    return 0;
  if (name == "dot") return 2 * lanes_of(call.children[1].type) - 1;
  return lanes_of(call.type) * (name == "mad" || name == "fma" ? 2 : 1);
}

}  // namespace

// A `for` may lack any of its parts, so its condition is known by the semicolons around it.
Node* FunctionRewriter::condition_of(Node& statement) const {
  std::vector<Node>& parts = statement.children;
  if (statement.kind == CXCursor_ConditionalOperator && parts.size() == 3 &&
      !is_vector(parts[0].type))
    return &parts.front();
  if (statement.kind == CXCursor_DoStmt) return &parts.back();
  if (statement.kind == CXCursor_IfStmt || statement.kind == CXCursor_WhileStmt ||
      statement.kind == CXCursor_SwitchStmt)
    return &parts.front();
  for (std::size_t i = 0; statement.kind == CXCursor_ForStmt && i + 1 < parts.size(); ++i) {
    if (trim(syntax_.text(statement.begin, parts[i].begin)).ends_with(';') &&
        trim(syntax_.text(parts[i].end, statement.end)).starts_with(';'))
      return &parts[i];
  }
  return nullptr;
}

void FunctionRewriter::count(Node& node) {
  if (Node* condition = condition_of(node); condition && !value_of(*condition)) {
    const bool is_loop = node.kind == CXCursor_ForStmt || node.kind == CXCursor_WhileStmt ||
                         node.kind == CXCursor_DoStmt;
    condition->wrap(fmt::format("cltour_count_branch(cltour_item, {}, {}(",
                                add_site(*condition, {{"is_loop", is_loop}}),
                                node.kind == CXCursor_SwitchStmt ? "" : "!!"),
                    "))");
  }
  if (node.kind == CXCursor_ReturnStmt && as_kernel_) {
    if (node.children.empty()) node.after += " cltour_end_counts(cltour_item)";
    for (Node& call : node.children) call.wrap("(", ", cltour_end_counts(cltour_item))");
  }
  if (node.kind == CXCursor_CallExpr && node.name().ends_with("barrier"))
    node.wrap(fmt::format("(cltour_sample(cltour_item, {}, 0, 0), ",
                          add_site(node, {{"is_barrier", true}})),
              ")");
  count_arithmetic(node);
}

void FunctionRewriter::count_arithmetic(Node& node) {
  const bool is_call = node.kind == CXCursor_CallExpr;
  const bool is_operator = node.kind == CXCursor_BinaryOperator ||
                           node.kind == CXCursor_UnaryOperator ||
                           node.kind == CXCursor_CompoundAssignOperator;
  if ((!is_call && !is_operator) || node.children.empty()) return;
  const std::string_view sign = is_call ? "" : syntax_.operator_of(node);
  // In x *= 0.1 and x < 0.1, it is the right side that brings the double in.
  const bool is_double = real_name_of(is_call ? node.type : node.children.back().type) == "double";
  const bool computes = node.kind == CXCursor_UnaryOperator
                            ? is_one_of(sign, {"++", "--"})
                            : is_one_of(sign, {"+", "-", "*", "/", "+=", "-=", "*=", "/="});
  std::size_t operations = 0;
  if (!real_name_of(node.type).empty() || is_double)
    operations = is_call ? operations_of_call(node) : computes ? lanes_of(node.type) : 0;
  const bool compares_doubles = is_double && is_one_of(sign, {"<", "<=", ">", ">=", "==", "!="});
  if ((operations == 0 && !compares_doubles) || value_of(node)) return;
  node.wrap(fmt::format("(cltour_count_operations(cltour_item, {}, {}), ",
                        add_site(node, {{"operations", operations}, {"is_double", is_double}}),
                        operations),
            ")");
}

}  // namespace cltour::instrument
