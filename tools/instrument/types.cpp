#include "types.hpp"

#include <map>
#include <regex>

namespace cltour::instrument {

std::vector<CXCursor> fields_of(CXType type) {
  std::vector<CXCursor> fields;
  const auto add = [](CXCursor field, CXClientData list) {
    static_cast<std::vector<CXCursor>*>(list)->push_back(field);
    return CXVisit_Continue;
  };
  clang_Type_visitFields(clang_getCanonicalType(type), add, &fields);
  return fields;
}

std::size_t field_offset(CXCursor field) {
  return clang_Cursor_getOffsetOfField(field) / 8;
}

namespace {

void add_reals(CXType type, std::size_t count, std::size_t offset, Reals& reals) {
  for (; count > 0 && offset < 256; --count, offset += size_of(type)) {
    const std::uint64_t bit = offset % 4 == 0 ? std::uint64_t{1} << offset / 4 : 0;
    if (kind_of(type) == CXType_Float) reals.floats |= bit;
    if (kind_of(type) == CXType_Double) reals.doubles |= bit;
    if (is_array(type) || is_vector(type)) {
      const long long elements = clang_getNumElements(clang_getCanonicalType(type));
      add_reals(element_of(type), std::max(elements, 0LL), offset, reals);
    }
    // Nothing says which member a union holds.
    if (clang_getTypeDeclaration(clang_getCanonicalType(type)).kind != CXCursor_StructDecl)
      continue;
    for (const CXCursor field : fields_of(type))
      add_reals(clang_getCursorType(field), 1, offset + field_offset(field), reals);
  }
}

}  // namespace

Space space_of(CXType type) {
  const auto space = static_cast<Space>(clang_getAddressSpace(clang_getCanonicalType(type)));
  return space == Space::none ? Space::private_ : space;
}

std::string keyword_of(Space space) {
  constexpr std::array keywords = {"",           "__global",  "__local",
                                   "__constant", "__private", "__generic"};
  return keywords.at(static_cast<std::size_t>(space));
}

bool is_const(CXType type) {
  return clang_isConstQualifiedType(clang_getCanonicalType(type)) ||
         space_of(type) == Space::constant;
}

CXTypeKind kind_of(CXType type) {
  return clang_getCanonicalType(type).kind;
}

bool is_array(CXType type) {
  return kind_of(type) == CXType_ConstantArray || kind_of(type) == CXType_IncompleteArray;
}

bool is_pointer(CXType type) {
  return kind_of(type) == CXType_Pointer || is_array(type);
}

bool is_vector(CXType type) {
  return kind_of(type) == CXType_ExtVector || kind_of(type) == CXType_Vector;
}

bool is_sampler(CXType type) {
  return kind_of(type) == CXType_OCLSampler;
}

CXType element_of(CXType type) {
  // A typedef's name is kept where it can be, since a struct may have no other.
  const bool is_pointer_proper = kind_of(type) == CXType_Pointer;
  const auto get = is_pointer_proper ? clang_getPointeeType : clang_getElementType;
  return get(type).kind != CXType_Invalid ? get(type) : get(clang_getCanonicalType(type));
}

CXType innermost_of(CXType type) {
  return is_array(type) ? innermost_of(element_of(type)) : type;
}

std::size_t size_of(CXType type) {
  return kind_of(type) == CXType_Void ? 0 : std::max(clang_Type_getSizeOf(type), 0LL);
}

std::size_t alignment_of(CXType type) {
  return std::max(clang_Type_getAlignOf(type), 1LL);
}

std::size_t lanes_of(CXType type) {
  return is_vector(type) ? clang_getNumElements(clang_getCanonicalType(type)) : 1;
}

std::string spelling_of(CXType type) {
  // OpenCL C has atomic types only by their typedefs.
  static const std::regex atomic(R"(_Atomic\((?:(u)nsigned )?(\w+)\))");
  return std::regex_replace(take_string(clang_getTypeSpelling(type)), atomic, "atomic_$1$2");
}

std::string value_spelling_of(CXType type) {
  static const std::regex qualifier(
      R"(\b(const|volatile|__global|__local|__constant|__private|__generic) ?\b)");
  const std::string number = number_name_of(type);
  return number.empty() ? std::regex_replace(spelling_of(type), qualifier, "") : number;
}

std::string number_name_of(CXType type) {
  static const std::map<CXTypeKind, std::string> names = {
      {CXType_Char_S, "char"}, {CXType_SChar, "char"},  {CXType_UChar, "uchar"},
      {CXType_Short, "short"}, {CXType_Int, "int"},     {CXType_UShort, "ushort"},
      {CXType_UInt, "uint"},   {CXType_Long, "long"},   {CXType_ULong, "ulong"},
      {CXType_Half, "half"},   {CXType_Float, "float"}, {CXType_Double, "double"}};
  const auto found = names.find(kind_of(is_vector(type) ? element_of(type) : type));
  if (found == names.end()) return {};
  return found->second + (is_vector(type) ? std::to_string(lanes_of(type)) : "");
}

Reals reals_in(CXType type, std::size_t count) {
  Reals reals;
  if (alignment_of(type) >= 4) add_reals(type, count, 0, reals);
  return reals;
}

std::string layout_of(CXType type) {
  if (kind_of(type) != CXType_Record) return {};
  std::string lines;
  std::size_t at = 0;
  const auto add = [&](std::size_t begin, std::size_t end, const std::string& what) {
    if (begin < end) lines += fmt::format("bytes {:>3} to {:>3}  {}\n", begin, end - 1, what);
    at = std::max(at, end);
  };
  for (const CXCursor field : fields_of(type)) {
    const CXType member = clang_getCursorType(field);
    add(at, field_offset(field), "padding");
    add(field_offset(field), field_offset(field) + size_of(member),
        spelling_of(member) + " " + take_string(clang_getCursorSpelling(field)));
  }
  add(at, size_of(type), "padding");
  return lines;
}

}  // namespace cltour::instrument
