// What the checks need to know about a type of OpenCL C.
#pragma once

#include "syntax.hpp"

namespace cltour::instrument {

/// In libclang's order, which the device code has too.
enum class Space { none, global, local, constant, private_, generic };

Space space_of(CXType type);
/// Such as "__global".
std::string keyword_of(Space space);

/// Of an array, whether its elements are.
bool is_const(CXType type);
CXTypeKind kind_of(CXType type);
bool is_array(CXType type);
/// libclang shows a parameter `float x[]`, and what is computed from it, as an array. So this is
/// true of arrays too, which turn into pointers wherever they are used.
bool is_pointer(CXType type);
bool is_vector(CXType type);
bool is_sampler(CXType type);
/// What a pointer points to, or an array's or a vector's element.
CXType element_of(CXType type);
/// Past all the dimensions of an array.
CXType innermost_of(CXType type);

/// 0 for a type that has none, such as void.
std::size_t size_of(CXType type);
std::size_t alignment_of(CXType type);
/// 1 unless it is a vector.
std::size_t lanes_of(CXType type);

/// With its address space and qualifiers.
std::string spelling_of(CXType type);
/// Without them, as a variable for its value is declared.
std::string value_spelling_of(CXType type);
/// A number or a vector by OpenCL's own name, such as "uint4", whatever its typedef. Else nothing.
std::string number_name_of(CXType type);

/// A bit for each 4-byte word at which a float or a double starts, in the first 256 bytes.
/// A packed struct has none, since a GPU could not read them as words.
struct Reals {
  std::uint64_t floats = 0, doubles = 0;

  explicit operator bool() const { return floats || doubles; }
  /// As two arguments of the device code.
  std::string text() const { return fmt::format("{:#x}UL, {:#x}UL", floats, doubles); }
};
Reals reals_in(CXType type, std::size_t count = 1);

std::vector<CXCursor> fields_of(CXType type);
std::size_t field_offset(CXCursor field);

/// A line for each member of a struct, and for each gap. Nothing for any other type.
std::string layout_of(CXType type);

}  // namespace cltour::instrument
