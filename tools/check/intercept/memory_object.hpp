// A buffer, a sub-buffer or an image, as the model sees it. Its MemoryState has the rest.
#pragma once

#include "../model/model.hpp"
#include "tools/intercept/inside/opencl.hpp"

namespace cltour::check {

/// What the bytes of its upload look like.
enum class Contents { not_uploaded, unknown, doubles, doubles_or_pairs };

struct MemoryObject {
  struct Mapped {
    Access access;
    EventPtr event;
  };
  /// Where an image's pixels lie in its storage. The layers of a 1D array count as rows.
  struct Layout {
    std::size_t pixel_size = 0, row_pitch = 0, slice_pitch = 0;
  };

  cl_mem handle = nullptr;
  std::shared_ptr<Storage> storage;
  Memory memory;
  Layout layout;
  Contents contents = Contents::not_uploaded;
  bool is_written_by_host = false;  ///< In any way but by a kernel. Only whole() has it.
  bool is_given_up = false;  ///< Its host memory goes unchecked, as an extension was given it.
  std::shared_ptr<MemoryObject> parent;
  std::multimap<void*, Mapped> mapped;  ///< By the pointer returned, oldest first.

  MemoryObject& whole() { return parent ? parent->whole() : *this; }

  /// The bytes of a box of an image's pixels.
  Region box(const size_t* origin, const size_t* size) const {
    if (!origin || !size) return {};
    const auto& [pixel, row, slice] = layout;
    return {origin[0] * pixel + origin[1] * row + origin[2] * slice,
            size[0] * pixel,
            size[1],
            row,
            size[2],
            slice};
  }
};

/// The host memory that a map returned.
inline Region mapped_bytes(const void* pointer, const Access& access) {
  return {reinterpret_cast<std::uintptr_t>(pointer), access.region.end() - access.region.start};
}

}  // namespace cltour::check
