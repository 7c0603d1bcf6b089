// Each kernel's parameters, with every typedef and struct resolved into plain numbers.
#include <regex>

#include "rewriter.hpp"

namespace cltour::instrument {
namespace {

// An element that is larger than this is taken as bytes.
constexpr std::size_t largest_element = 1 << 16;

// Adds the offset, NumPy's kind and the size of each number. False if there is anything else.
bool add_numbers(CXType type, std::size_t offset, Json& numbers) {
  const CXCursor declaration = clang_getTypeDeclaration(clang_getCanonicalType(type));
  if (declaration.kind == CXCursor_EnumDecl)
    return add_numbers(clang_getEnumDeclIntegerType(declaration), offset, numbers);
  if (declaration.kind == CXCursor_StructDecl) {
    return std::ranges::all_of(fields_of(type), [&](CXCursor field) {
      return add_numbers(clang_getCursorType(field), offset + field_offset(field), numbers);
    });
  }
  if (is_array(type) || is_vector(type)) {
    bool is_plain = true;
    for (long long i = 0; i < clang_getNumElements(clang_getCanonicalType(type)); ++i)
      is_plain &= add_numbers(element_of(type), offset + i * size_of(element_of(type)), numbers);
    return is_plain;
  }
  static const std::regex atomic(R"(.*atomic_(\w+))");
  const std::string name =
      kind_of(type) == CXType_Atomic
          ? std::regex_replace(spelling_of(clang_getCanonicalType(type)), atomic, "$1")
          : number_name_of(type);
  const bool is_real = name == "half" || name == "float" || name == "double";
  numbers.push_back({offset, is_real ? "f" : name.starts_with('u') ? "u" : "i", size_of(type)});
  return !name.empty();
}

// 0 for any other type, and for the rarer kinds of image.
int image_dimensions_of(CXType type) {
  const std::string spelling = spelling_of(clang_getCanonicalType(type));
  return spelling.ends_with(" image2d_t") ? 2 : spelling.ends_with(" image3d_t") ? 3 : 0;
}

std::string kind_of_parameter(CXType type) {
  if (is_pointer(type)) return space_of(element_of(type)) == Space::local ? "local" : "buffer";
  if (is_sampler(type)) return "sampler";
  if (image_dimensions_of(type) > 0) return "image";
  const bool is_value = !number_name_of(type).empty() || kind_of(type) == CXType_Record ||
                        kind_of(type) == CXType_Enum;
  return is_value ? "value" : "other";
}

Json describe_parameter(const Syntax& syntax, CXCursor parameter) {
  const CXType type = clang_getCursorType(parameter);
  const CXType element = is_pointer(type) ? element_of(type) : type;
  const std::string kind = kind_of_parameter(type);
  const std::size_t size = std::max<std::size_t>(size_of(element), 1);
  Json numbers = Json::array();
  if (size > largest_element || !add_numbers(element, 0, numbers)) numbers.clear();
  const bool may_write = kind == "image"
                             ? contains(spelling_of(clang_getCanonicalType(type)), "write")
                             : kind == "buffer" && !is_const(element);
  const std::string text(syntax.text(Syntax::tree_of(parameter)));
  return {{"name", take_string(clang_getCursorSpelling(parameter))},
          {"declaration", std::regex_replace(text, std::regex(R"(\s+)"), " ")},
          {"kind", kind},
          {"dimensions", image_dimensions_of(type)},
          {"size", size},
          {"numbers", numbers},
          {"may_write", may_write}};
}

}  // namespace

Json signatures_in(const Syntax& syntax) {
  Json signatures = Json::object();
  for (const CXCursor function : syntax.declarations()) {
    if (!clang_isCursorDefinition(function) || !is_kernel(function)) continue;
    Json& signature = signatures[take_string(clang_getCursorSpelling(function))] = Json::array();
    for (const CXCursor parameter : parameters_of(function))
      signature.push_back(describe_parameter(syntax, parameter));
  }
  return signatures;
}

}  // namespace cltour::instrument
