// A preprocessed program as a tree, and the text that results when its nodes are wrapped.
#pragma once

#include <clang-c/Index.h>

#include "support/support.hpp"

namespace cltour::instrument {

/// Why a program cannot be rewritten, as the checker's last line gives it.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::string take_string(CXString text);
std::vector<CXCursor> children_of(CXCursor parent);

struct Node {
  CXCursor cursor = clang_getNullCursor();
  CXCursorKind kind = cursor.kind;
  CXType type{};
  std::size_t begin = 0, end = 0;  ///< In the text.
  std::vector<Node> children;

  std::string before, after;
  std::string returns_bounds_to;  ///< For a call whose result is a pointer.

  /// A later wrapping goes inside the earlier ones.
  void wrap(const std::string& opening, const std::string& closing) {
    before += opening;
    after.insert(0, closing);
  }
  std::string name() const { return take_string(clang_getCursorSpelling(cursor)); }
  /// What a name or a call refers to.
  CXCursor declaration() const { return clang_getCursorReferenced(cursor); }
};

/// Where a declaration's name stands in the text, which tells it from all others.
std::size_t position_of(CXCursor declaration);

/// Parentheses, or a conversion that is not written.
bool is_transparent(const Node& node);
/// The expression inside any of those.
Node& bare(Node& node);

/// The value of an expression, if it is a constant number.
std::optional<double> value_of(const Node& node);

/// Text to put in at a position, in place of so many characters.
struct Edit {
  std::size_t at = 0;
  std::string text;
  std::size_t removed = 0;
};

/// A line of the files that the program was made from.
struct Line {
  std::string file;
  unsigned number = 0;
};

class Syntax {
 public:
  Syntax(std::string text, const std::vector<std::string>& options);
  Syntax(const Syntax&) = delete;
  Syntax& operator=(const Syntax&) = delete;
  ~Syntax();

  /// Why the text does not parse. Its declarations are there all the same.
  const std::string& error() const { return error_; }
  /// The outermost declarations.
  std::vector<CXCursor> declarations() const;
  static Node tree_of(CXCursor cursor);

  std::string_view text(std::size_t begin, std::size_t end) const;
  std::string_view text(const Node& node) const { return text(node.begin, node.end); }
  std::size_t size() const { return text_.size(); }
  /// Before LLVM 17, libclang does not say, so it is read from beside the operands.
  std::string_view operator_of(const Node& node) const;
  static Line line_of(const Node& node);

  /// The node's text with its wrappings and its descendants', and with these edits too.
  std::string render(const Node& node, std::vector<Edit> edits) const;

 private:
  std::string text_, error_;
  CXIndex index_ = clang_createIndex(0, 0);
  CXTranslationUnit unit_ = nullptr;
};

}  // namespace cltour::instrument
