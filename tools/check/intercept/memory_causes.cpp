// Why a buffer, an image or a transfer was refused.
#include <fmt/format.h>

#include <bit>

#include "causes.hpp"

namespace cltour::check {
namespace {

// The largest that any of the context's devices has.
template <typename Value>
Value device_limit(cl_context context, cl_device_info limit) {
  Value most = 0;
  for (cl_device_id device : devices_of(context))
    most = std::max(most, INFO(clGetDeviceInfo, Value, device, limit));
  return most;
}

Cause wrong_flags(const CreateMemory& call) {
  const cl_mem_flags flags = call.flags;
  if (call.status == CL_INVALID_HOST_PTR && call.host_ptr) {
    return {"there is a host pointer, but no flag that says what to do with it",
            "add CL_MEM_COPY_HOST_PTR to the flags, or pass null."};
  }
  if (call.status == CL_INVALID_HOST_PTR) {
    return {"the flags ask for a host pointer, and it is null",
            "pass the data, or drop CL_MEM_COPY_HOST_PTR and CL_MEM_USE_HOST_PTR."};
  }
  if (std::popcount(flags & (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)) > 1) {
    return {"the flags have more than one of READ_WRITE, READ_ONLY and WRITE_ONLY",
            "use CL_MEM_READ_WRITE alone for memory that kernels read and write."};
  }
  if ((flags & CL_MEM_USE_HOST_PTR) && (flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR)))
    return {"CL_MEM_USE_HOST_PTR is combined with COPY_HOST_PTR or ALLOC_HOST_PTR", "choose one."};
  return {};
}

Cause outside(const Region& region, const Memory& memory) {
  const std::uint64_t begin = region.start - memory.base, end = region.end() - memory.base;
  if (region.size() == 0) return {"the size is 0", "skip the call when there is nothing to do."};
  if (begin < end && end <= memory.size) return {};
  return {fmt::format("{} bytes at offset {} run past the end of {}, which has {} bytes",
                      end - begin, begin, name_of(memory), memory.size),
          "offsets and sizes are in bytes, and their sum must not exceed the buffer's size."};
}

Cause why_no_image(const CreateMemory& call, const cl_image_desc* shape) {
  const cl_image_format* format = call.image_format;
  if (call.status == CL_INVALID_OPERATION)
    return absent_feature_if(!device_limit<cl_bool>(call.context, CL_DEVICE_IMAGE_SUPPORT));
  if (call.status == CL_IMAGE_FORMAT_NOT_SUPPORTED && format) {
    return {fmt::format("the device has no images of channel order {:#x} and type {:#x}",
                        format->image_channel_order, format->image_channel_data_type),
            "use CL_RGBA, or choose a format from clGetSupportedImageFormats."};
  }
  if (call.status == CL_INVALID_IMAGE_SIZE && shape && shape->image_type == CL_MEM_OBJECT_IMAGE2D) {
    return {fmt::format("the image is {}x{}, and the device allows 1x1 to {}x{}",
                        shape->image_width, shape->image_height,
                        device_limit<size_t>(call.context, CL_DEVICE_IMAGE2D_MAX_WIDTH),
                        device_limit<size_t>(call.context, CL_DEVICE_IMAGE2D_MAX_HEIGHT)),
            "give the size in pixels, and split a larger image."};
  }
  return wrong_flags(call);
}

}  // namespace

Cause why_no_buffer(const CreateMemory& call) {
  if (call.status != CL_INVALID_BUFFER_SIZE) return wrong_flags(call);
  if (call.size == 0) return {"the size is 0", "make no buffer for an empty array."};
  return {fmt::format("the size is {} bytes, and the device allows {} in one buffer", call.size,
                      device_limit<cl_ulong>(call.context, CL_DEVICE_MAX_MEM_ALLOC_SIZE)),
          "check the arithmetic of the size, or split the data."};
}

Cause why_failed(const CreateSubBuffer& call) {
  if (!call.buffer_create_info || call.status == CL_INVALID_MEM_OBJECT) return {};
  const auto [origin, size] = *static_cast<const cl_buffer_region*>(call.buffer_create_info);
  if (call.status == CL_MISALIGNED_SUB_BUFFER_OFFSET) {
    cl_context context = INFO(clGetMemObjectInfo, cl_context, call.buffer, CL_MEM_CONTEXT);
    return {fmt::format("origin {} is not a multiple of the device's alignment of {} bytes", origin,
                        device_limit<cl_uint>(context, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8),
            "round the origin down, and give the kernel the rest as an offset."};
  }
  const size_t whole = INFO(clGetMemObjectInfo, size_t, call.buffer, CL_MEM_SIZE);
  if (size != 0 && origin <= whole && size <= whole - origin) return {};
  return {
      fmt::format("{} bytes at origin {} are no part of a buffer of {} bytes", size, origin, whole),
      "the origin and the size are in bytes, and the size cannot be 0."};
}

Cause why_failed(const CreateImage2D& call) {
  const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, call.image_width, call.image_height};
  return why_no_image(call, &shape);
}

Cause why_failed(const CreateMemory& image) {
  return why_no_image(image, image.image_desc);
}

Cause why_failed(const EnqueueUnmapMemObject& call) {
  if (call.status != CL_INVALID_VALUE) return {};
  return {"no open mapping of this memory object has that pointer",
          "unmap once, with the very pointer that the map returned."};
}

Cause why_bytes_refused(cl_int status, const std::vector<Access>& accesses) {
  if (status == CL_MEM_COPY_OVERLAP && accesses.size() == 2) {
    if (const auto bytes = overlap(accesses[0].region, accesses[1].region)) {
      const Memory& memory = accesses[0].memory;
      return {
          fmt::format("bytes {} to {} of {} are both source and destination",
                      bytes->begin - memory.base, bytes->end - memory.base - 1, name_of(memory)),
          "copy by way of a second buffer."};
    }
  }
  if (status != CL_INVALID_VALUE) return {};
  for (const Access& access : accesses) {
    if (access.memory.number == 0 && access.region.start == 0)
      return {"the host pointer is null", "pass the address of the array."};
    if (access.memory.number == 0 || access.memory.is_image) continue;
    if (Cause cause = outside(access.region, access.memory); !cause.what.empty()) return cause;
  }
  return {};
}

Cause why_pixels_refused(cl_int status, const Transfer& transfer) {
  cl_mem image = transfer.image();
  const size_t* origin = (transfer.from.object == image ? transfer.from : transfer.to).origin;
  const size_t* size = transfer.region;
  if (status != CL_INVALID_VALUE || !image || !origin || !size) return {};
  const auto region = fmt::format("{}x{}x{}", size[0], size[1], size[2]);
  if (size[0] == 0 || size[1] == 0 || size[2] == 0)
    return {"the region is " + region, "give 1, not 0, for a dimension that the image lacks."};
  if (INFO(clGetMemObjectInfo, cl_uint, image, CL_MEM_TYPE) != CL_MEM_OBJECT_IMAGE2D) return {};
  const size_t width = INFO(clGetImageInfo, size_t, image, CL_IMAGE_WIDTH);
  const size_t height = INFO(clGetImageInfo, size_t, image, CL_IMAGE_HEIGHT);
  if (origin[0] + size[0] <= width && origin[1] + size[1] <= height && origin[2] + size[2] <= 1)
    return {};
  return {fmt::format("a region of {} at ({}, {}, {}) runs past an image of {}x{}", region,
                      origin[0], origin[1], origin[2], width, height),
          "an image's origin and region are in pixels, not bytes."};
}

}  // namespace cltour::check
