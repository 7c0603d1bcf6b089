// The commands that move or map memory, all in one form: what goes from where to where.
#pragma once

#include "api.hpp"
#include "objects.hpp"
#include "region.hpp"

namespace cltour::intercept {

/// Its pointers are the program's, which may be null if the runtime has yet to accept the call.
struct Transfer {
  struct End {
    enum Kind { none, host, buffer, image } kind = none;
    cl_mem object = nullptr;
    const void* pointer = nullptr;
    size_t offset = 0;
    const size_t* origin = nullptr;         ///< Of a rectangle, or of an image's pixels.
    size_t row_pitch = 0, slice_pitch = 0;  ///< 0 stands for "packed tightly".
  };

  std::string_view kind;  ///< "read", "write", "copy", "fill", "map", "unmap" or "migrate".
  End from, to;
  size_t size = 0;                 ///< Of a plain run of bytes.
  const size_t* region = nullptr;  ///< Or else the extent of a rectangle, or of the pixels.

  /// The image at either end, or null.
  cl_mem image() const {
    return from.kind == End::image ? from.object : to.kind == End::image ? to.object : nullptr;
  }

  /// The bytes at an end, counted from its pointer or from the start of its buffer. `pixels` is the
  /// state of image(), if that is known.
  Region bytes_at(const End& end, const MemoryState* pixels) const {
    if (!region) return {end.offset, size};
    if (image() ? !pixels || pixels->pixel_size == 0 : !end.origin) return {end.offset};
    const size_t width = region[0] * (pixels ? pixels->pixel_size : 1);
    size_t row = end.row_pitch ? end.row_pitch : width;
    if (!pixels) {
      const size_t slice = end.slice_pitch ? end.slice_pitch : region[1] * row;
      const size_t start = end.origin[2] * slice + end.origin[1] * row + end.origin[0];
      return {start, width, region[1], row, region[2], slice};
    }
    if (width == 0) return {end.offset};
    if (pixels->kind == CL_MEM_OBJECT_IMAGE1D_ARRAY && end.slice_pitch) row = end.slice_pitch;
    const size_t slice = std::max(end.slice_pitch, region[1] * row);
    return {end.offset, width, region[1], row, region[2], slice};
  }
};

inline Transfer::End on_host(const void* pointer, const size_t* origin = nullptr, size_t row = 0,
                             size_t slice = 0) {
  return {Transfer::End::host, nullptr, pointer, 0, origin, row, slice};
}
inline Transfer::End in_buffer(cl_mem buffer, size_t offset) {
  return {Transfer::End::buffer, buffer, nullptr, offset};
}
inline Transfer::End in_buffer(cl_mem buffer, const size_t* origin, size_t row, size_t slice) {
  return {Transfer::End::buffer, buffer, nullptr, 0, origin, row, slice};
}
inline Transfer::End in_image(cl_mem image, const size_t* origin) {
  return {Transfer::End::image, image, nullptr, 0, origin};
}

inline Transfer transfer_of(const EnqueueReadBuffer& call) {
  return {"read", in_buffer(call.buffer, call.offset), on_host(call.ptr), call.size};
}
inline Transfer transfer_of(const EnqueueWriteBuffer& call) {
  return {"write", on_host(call.ptr), in_buffer(call.buffer, call.offset), call.size};
}
inline Transfer transfer_of(const EnqueueCopyBuffer& call) {
  return {"copy", in_buffer(call.src_buffer, call.src_offset),
          in_buffer(call.dst_buffer, call.dst_offset), call.size};
}
inline Transfer transfer_of(const EnqueueFillBuffer& call) {
  return {"fill", {}, in_buffer(call.buffer, call.offset), call.size};
}
inline Transfer transfer_of(const EnqueueMapBuffer& call) {
  return {"map", in_buffer(call.object, call.offset), on_host(call.result), call.size};
}

inline Transfer transfer_of(const EnqueueReadBufferRect& call) {
  return {
      "read",
      in_buffer(call.buffer, call.buffer_origin, call.buffer_row_pitch, call.buffer_slice_pitch),
      on_host(call.ptr, call.host_origin, call.host_row_pitch, call.host_slice_pitch), 0,
      call.region};
}
inline Transfer transfer_of(const EnqueueWriteBufferRect& call) {
  return {
      "write", on_host(call.ptr, call.host_origin, call.host_row_pitch, call.host_slice_pitch),
      in_buffer(call.buffer, call.buffer_origin, call.buffer_row_pitch, call.buffer_slice_pitch), 0,
      call.region};
}
inline Transfer transfer_of(const EnqueueCopyBufferRect& call) {
  return {"copy",
          in_buffer(call.src_buffer, call.src_origin, call.src_row_pitch, call.src_slice_pitch),
          in_buffer(call.dst_buffer, call.dst_origin, call.dst_row_pitch, call.dst_slice_pitch), 0,
          call.region};
}

inline Transfer transfer_of(const EnqueueReadImage& call) {
  return {"read", in_image(call.image, call.origin),
          on_host(call.ptr, nullptr, call.row_pitch, call.slice_pitch), 0, call.region};
}
inline Transfer transfer_of(const EnqueueWriteImage& call) {
  return {"write", on_host(call.ptr, nullptr, call.input_row_pitch, call.input_slice_pitch),
          in_image(call.image, call.origin), 0, call.region};
}
inline Transfer transfer_of(const EnqueueCopyImage& call) {
  return {"copy", in_image(call.src_image, call.src_origin),
          in_image(call.dst_image, call.dst_origin), 0, call.region};
}
inline Transfer transfer_of(const EnqueueCopyImageToBuffer& call) {
  return {"copy", in_image(call.src_image, call.src_origin),
          in_buffer(call.dst_buffer, call.dst_offset), 0, call.region};
}
inline Transfer transfer_of(const EnqueueCopyBufferToImage& call) {
  return {"copy", in_buffer(call.src_buffer, call.src_offset),
          in_image(call.dst_image, call.dst_origin), 0, call.region};
}
inline Transfer transfer_of(const EnqueueFillImage& call) {
  return {"fill", {}, in_image(call.image, call.origin), 0, call.region};
}
inline Transfer transfer_of(const EnqueueMapImage& call) {
  return {"map", in_image(call.object, call.origin), on_host(call.result), 0, call.region};
}

inline Transfer transfer_of(const EnqueueUnmapMemObject& call) {
  return {"unmap", on_host(call.mapped_ptr)};
}
inline Transfer transfer_of(const OneOf<EnqueueMigrateMemObjects, EnqueueSVMMigrateMem> auto&) {
  return {"migrate"};
}

inline Transfer transfer_of(const EnqueueSVMMemcpy& call) {
  return {"copy", on_host(call.src_ptr), on_host(call.dst_ptr), call.size};
}
inline Transfer transfer_of(const EnqueueSVMMemFill& call) {
  return {"fill", {}, on_host(call.svm_ptr), call.size};
}
inline Transfer transfer_of(const EnqueueSVMMap& call) {
  return {"map", {}, on_host(call.svm_ptr), call.size};
}
inline Transfer transfer_of(const EnqueueSVMUnmap& call) {
  return {"unmap", on_host(call.svm_ptr)};
}

template <typename Function>
concept AnyTransfer = requires(Function call) {
  transfer_of(call);
};

}  // namespace cltour::intercept
