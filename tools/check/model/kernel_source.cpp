#include "kernel_source.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace cltour::check {
namespace {

constexpr std::array<std::string_view, 13> changing_operators = {
    "<<=", ">>=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "++", "--", "="};
constexpr std::array<std::string_view, 5> other_pairs = {"==", "->", "&&", "##", "\\\n"};

bool is_in_word(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) || c == '_';
}

bool changes(std::string_view token) {
  return std::ranges::count(changing_operators, token) > 0;
}

// A comment or a quoted text is one token.
std::size_t token_length(std::string_view text) {
  if (text.starts_with("//")) return text.find('\n');
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size()) + 2;
  if (text.starts_with("\\\r\n")) return 3;
  if (is_in_word(text[0])) return std::ranges::find_if_not(text, is_in_word) - text.begin();
  if (text[0] == '"' || text[0] == '\'') {
    std::size_t end = 1;
    while (end < text.size() && text[end] != text[0] && text[end] != '\n')
      end += text[end] == '\\' ? 2 : 1;
    return end + 1;
  }
  for (const std::string_view pair : other_pairs) {
    if (text.starts_with(pair)) return pair.size();
  }
  for (const std::string_view sign : changing_operators) {
    if (text.starts_with(sign)) return sign.size();
  }
  return 1;
}

// Keeps the ends of lines, which end directives.
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    const std::string_view token = text.substr(0, token_length(text));
    text.remove_prefix(token.size());
    const bool is_blank = std::isspace(static_cast<unsigned char>(token[0])) || token[0] == '\\' ||
                          token.starts_with("//") || token.starts_with("/*");
    if (!is_blank || token == "\n") tokens.push_back(token);
  }
  return tokens;
}

// Such as atomic_inc or atomic_fetch_add_explicit, and not a program's own atom_energy.
bool is_atomic_update(std::string_view call) {
  constexpr std::array<std::string_view, 11> older = {"add", "sub", "xchg", "inc", "dec", "cmpxchg",
                                                      "min", "max", "and",  "or",  "xor"};
  constexpr std::array<std::string_view, 4> newer = {"fetch_", "store", "exchange", "compare_"};
  if (!call.starts_with("atomic_") && !call.starts_with("atom_")) return false;
  const std::string_view operation = call.substr(call.find('_') + 1);
  return std::ranges::count(older, operation) > 0 ||
         std::ranges::any_of(newer, [&](auto start) { return operation.starts_with(start); });
}

int nesting_change(std::string_view token) {
  return (token == "(" || token == "[" || token == "{") -
         (token == ")" || token == "]" || token == "}");
}

}  // namespace

KernelSource::KernelSource(std::string_view source, std::string_view options) {
  for (const std::string_view token : tokens_of(options))
    in_macros_.insert({token, token.substr(1)});  // As in -DNAME.
  std::string_view directive;
  int depth = 0;
  for (const std::string_view token : tokens_of(source)) {
    if (token == "\n") {
      directive = {};
    } else if (token == "#" ? directive.empty() : directive == "#") {
      directive = token;
    } else if (directive == "define") {
      in_macros_.insert(token);
    } else if (directive.empty()) {
      code_.push_back(token);
      depth += nesting_change(token);
    }
    // The branches of an #if can leave brackets unpaired.
    has_hidden_code_ |= directive == "include" || token == "##" || depth < 0;
  }
  has_hidden_code_ |= depth != 0;
}

std::size_t KernelSource::after_brackets(std::size_t open) const {
  int depth = nesting_change(at(open++));
  while (depth > 0 && open < code_.size()) depth += nesting_change(code_[open++]);
  return open;
}

// What stands before each bracket that is open here, from the innermost outwards.
std::vector<std::string_view> KernelSource::calls_around(std::size_t index) const {
  std::vector<std::string_view> names;
  for (int depth = 0; index-- > 0 && code_[index] != ";";) {
    depth += nesting_change(code_[index]);
    if (depth <= 0) continue;
    depth = 0;
    if (code_[index] == "(" && index > 0 && is_in_word(at(index - 1)[0]))
      names.push_back(at(index - 1));
  }
  return names;
}

PointerUse KernelSource::use_at(std::size_t index, bool to_numbers) const {
  const std::vector<std::string_view> calls = calls_around(index);
  const bool is_in_macro =
      std::ranges::any_of(calls, [&](std::string_view name) { return in_macros_.contains(name); });
  const std::string_view call = calls.empty() ? "" : calls[0];

  // Widen it from the name to the element, and to any member of that.
  std::size_t first = index, end = index + 1;
  if (at(first - 1) == "*" && at(end) != "[" && at(end) != "->") {
    --first;
  } else if (at(end) != "[" && at(end) != "->") {
    if (call.starts_with("vstore") || is_atomic_update(call)) return PointerUse::writes;
    return call.starts_with("vload") && !is_in_macro ? PointerUse::reads : PointerUse::unknown;
  }
  bool has_member = false;
  while (true) {
    if (at(end) == "[") {
      end = after_brackets(end);
    } else if (at(end) == "." || at(end) == "->") {
      has_member = true;
      end += 2;
    } else if (at(first - 1) == "(" && at(end) == ")" && !is_in_word(at(first - 2)[0])) {
      --first;
      ++end;
    } else {
      break;
    }
  }

  const std::string_view before = at(first - 1), after = at(end);
  // In *p++ the pointer moves, and what follows is out of sight.
  if (end == index + 1 && (after == "++" || after == "--")) return PointerUse::unknown;
  if (changes(after) || before == "++" || before == "--") return PointerUse::writes;
  if (before == "&" && at(first - 2) == "(" && is_atomic_update(at(first - 3)))
    return PointerUse::writes;
  const auto is_macro = [&](std::string_view token) {
    return is_in_word(token[0]) && in_macros_.contains(token);
  };
  const bool may_escape = before == "&" || is_in_macro || (has_member && !to_numbers) ||
                          is_macro(before) || is_macro(after) || call == "asm" ||
                          call == "__asm__" || call == "volatile" ||
                          (call == "else" && after == ")");
  return may_escape ? PointerUse::unknown : PointerUse::reads;
}

std::vector<std::string> KernelSource::types_behind(std::string_view name) const {
  std::vector<std::string> types;
  for (std::size_t i = 0; i < code_.size(); ++i) {
    if (code_[i] == "typedef" && at(i + 2) == name && at(i + 3) == ";")
      types.emplace_back(at(i + 1));
  }
  return types;
}

// False if the list lacks the name, or it points to arrays, whose elements are pointers themselves.
bool KernelSource::declares_plainly(std::size_t open, std::size_t end,
                                    std::string_view parameter) const {
  for (std::size_t i = open; i < end; ++i) {
    if (code_[i] != parameter) continue;
    const std::size_t after = at(i + 1) == "[" ? after_brackets(i + 1) : i + 1;
    return at(after) == "," || after == end - 1;
  }
  return false;
}

PointerUse KernelSource::use_of(std::string_view kernel, std::string_view parameter,
                                bool to_numbers) const {
  bool is_found = false;
  PointerUse use =
      has_hidden_code_ || in_macros_.contains(parameter) ? PointerUse::unknown : PointerUse::reads;
  for (std::size_t name = 0; name < code_.size(); ++name) {
    if (code_[name] != kernel || at(name + 1) != "(") continue;
    const std::size_t body = after_brackets(name + 1);
    if (at(body) != "{") continue;
    is_found = true;
    if (!declares_plainly(name + 1, body, parameter)) use = std::max(use, PointerUse::unknown);
    for (std::size_t i = body, end = after_brackets(body); i < end; ++i) {
      if (code_[i] == parameter && at(i - 1) != "." && at(i - 1) != "->")
        use = std::max(use, use_at(i, to_numbers));
    }
  }
  return is_found ? use : PointerUse::unknown;
}

}  // namespace cltour::check
