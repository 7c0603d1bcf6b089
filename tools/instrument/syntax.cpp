#include "syntax.hpp"

namespace cltour::instrument {
namespace {

// What a macro of the driver's makes, such as FLT_MAX, stands where its name does.
std::size_t offset_of(CXSourceLocation location) {
  unsigned offset = 0;
  clang_getExpansionLocation(location, nullptr, nullptr, nullptr, &offset);
  return offset;
}

Line line_at(CXSourceLocation location) {
  CXString file;
  unsigned number = 0;
  clang_getPresumedLocation(location, &file, &number, nullptr);
  return {take_string(file), number};
}

void collect_wrappings(const Node& node, std::vector<Edit>& edits) {
  if (!node.before.empty()) edits.push_back({node.begin, node.before});
  for (const Node& child : node.children) collect_wrappings(child, edits);
  if (!node.after.empty()) edits.push_back({node.end, node.after});
}

// They have told libclang the lines. A driver might refuse them, and they can stand in an operator.
void blank_line_markers(std::string& text) {
  for (std::size_t at = 0; at < text.size(); at = std::min(text.find('\n', at), text.size()) + 1) {
    if (text.compare(at, 2, "# ") != 0) continue;
    const std::size_t length = std::min(text.find('\n', at), text.size()) - at;
    text.replace(at, length, length, ' ');
  }
}

}  // namespace

std::vector<CXCursor> children_of(CXCursor parent) {
  std::vector<CXCursor> children;
  const auto add = [](CXCursor child, CXCursor, CXClientData list) {
    static_cast<std::vector<CXCursor>*>(list)->push_back(child);
    return CXChildVisit_Continue;
  };
  clang_visitChildren(parent, add, &children);
  return children;
}

std::string take_string(CXString text) {
  std::string copy = clang_getCString(text) ? clang_getCString(text) : "";
  clang_disposeString(text);
  return copy;
}

std::size_t position_of(CXCursor declaration) {
  return offset_of(clang_getCursorLocation(declaration));
}

bool is_transparent(const Node& node) {
  if (node.children.size() != 1) return false;
  const Node& child = node.children[0];
  return node.kind == CXCursor_ParenExpr || (node.kind == CXCursor_UnexposedExpr &&
                                             child.begin == node.begin && child.end == node.end);
}

Node& bare(Node& node) {
  return is_transparent(node) ? bare(node.children[0]) : node;
}

std::optional<double> value_of(const Node& node) {
  CXEvalResult result = clang_Cursor_Evaluate(node.cursor);
  const CXEvalResultKind kind = result ? clang_EvalResult_getKind(result) : CXEval_UnExposed;
  std::optional<double> value;
  if (kind == CXEval_Int) value = static_cast<double>(clang_EvalResult_getAsLongLong(result));
  if (kind == CXEval_Float) value = clang_EvalResult_getAsDouble(result);
  clang_EvalResult_dispose(result);
  return value;
}

Syntax::Syntax(std::string text, const std::vector<std::string>& options) : text_(std::move(text)) {
  std::vector<const char*> arguments;
  arguments.reserve(options.size());
  for (const std::string& option : options) arguments.push_back(option.c_str());
  CXUnsavedFile file{"program.cl", text_.data(), text_.size()};
  unit_ = clang_parseTranslationUnit(index_, file.Filename, arguments.data(),
                                     static_cast<int>(arguments.size()), &file, 1, 0);
  if (!unit_) throw Refusal("libclang could not parse its source");
  for (unsigned i = 0; error_.empty() && i < clang_getNumDiagnostics(unit_); ++i) {
    CXDiagnostic diagnostic = clang_getDiagnostic(unit_, i);
    if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error) continue;
    const std::string message = take_string(clang_getDiagnosticSpelling(diagnostic));
    error_ = contains(message, " asm")
                 ? "its program has inline assembly"
                 : fmt::format("libclang refuses line {}: {}",
                               line_at(clang_getDiagnosticLocation(diagnostic)).number, message);
  }
  blank_line_markers(text_);
}

Syntax::~Syntax() {
  clang_disposeTranslationUnit(unit_);
  clang_disposeIndex(index_);
}

std::vector<CXCursor> Syntax::declarations() const {
  std::vector<CXCursor> all = children_of(clang_getTranslationUnitCursor(unit_));
  std::erase_if(all, [](CXCursor one) {
    return !clang_Location_isFromMainFile(clang_getCursorLocation(one));
  });
  return all;
}

Node Syntax::tree_of(CXCursor cursor) {
  const CXSourceRange extent = clang_getCursorExtent(cursor);
  Node node{cursor, clang_getCursorKind(cursor), clang_getCursorType(cursor),
            offset_of(clang_getRangeStart(extent)), offset_of(clang_getRangeEnd(extent))};
  for (const CXCursor child : children_of(cursor)) {
    const CXCursorKind kind = clang_getCursorKind(child);
    if (clang_isReference(kind) || clang_isAttribute(kind)) continue;
    Node tree = tree_of(child);
    // Some text is visited twice, such as the `a` of `a ?: b`.
    const auto is_same_text = [&](const Node& other) {
      return other.begin == tree.begin && other.end == tree.end;
    };
    if (node.children.empty() || !is_same_text(node.children.back()) || clang_isDeclaration(kind))
      node.children.push_back(std::move(tree));
  }
  // All the parts of a macro's expansion have the same text. There is nothing in them to check.
  const bool is_from_macro = clang_isExpression(node.kind) && node.kind != CXCursor_UnexposedExpr &&
                             std::ranges::any_of(node.children, [&](const Node& child) {
                               return child.begin == node.begin && child.end == node.end;
                             });
  if (is_from_macro && node.kind != CXCursor_CompoundLiteralExpr) {
    node.kind = CXCursor_MacroExpansion;
    node.children.clear();
  }
  return node;
}

std::string_view Syntax::text(std::size_t begin, std::size_t end) const {
  return begin < end ? std::string_view(text_).substr(begin, end - begin) : std::string_view();
}

std::string_view Syntax::operator_of(const Node& node) const {
  const bool is_binary =
      node.kind == CXCursor_BinaryOperator || node.kind == CXCursor_CompoundAssignOperator;
  if (is_binary && node.children.size() == 2)
    return trim(text(node.children[0].end, node.children[1].begin));
  if (node.children.size() != 1) return {};
  const Node& operand = node.children[0];
  return trim(operand.begin > node.begin ? text(node.begin, operand.begin)
                                         : text(operand.end, node.end));
}

Line Syntax::line_of(const Node& node) {
  return line_at(clang_getRangeStart(clang_getCursorExtent(node.cursor)));
}

std::string Syntax::render(const Node& node, std::vector<Edit> edits) const {
  collect_wrappings(node, edits);
  std::ranges::stable_sort(edits, {}, &Edit::at);
  std::string result;
  std::size_t at = node.begin;
  for (const Edit& edit : edits) {
    result.append(text(at, edit.at)).append(edit.text);
    at = std::max(at, edit.at + edit.removed);
  }
  return result.append(text(at, node.end));
}

}  // namespace cltour::instrument
