// Transfers to and from images.
#include "enqueue.hpp"

using namespace cltour::check;

namespace {

// The pixels as they lie in host memory or in a buffer. A pitch of 0 stands for "packed tightly".
Region pixels(cl_mem image, const size_t* size, size_t start, size_t row_pitch = 0,
              size_t slice_pitch = 0) {
  size_t width = 0;
  with_checker([&](Checker& checker) {
    const std::shared_ptr<MemoryObject> object = lookup(checker.memory, image);
    if (!object || !size) return;
    width = size[0] * object->layout.pixel_size;
    if (object->type == CL_MEM_OBJECT_IMAGE1D_ARRAY && slice_pitch != 0) row_pitch = slice_pitch;
  });
  if (width == 0) return {start};
  if (row_pitch == 0) row_pitch = width;
  return {start, width, size[1], row_pitch, size[2], std::max(slice_pitch, size[1] * row_pitch)};
}

Enqueue on_pixels(Enqueue call, cl_mem image, const size_t* origin, const size_t* size) {
  call.diagnose = [=](cl_int status) { return why_pixels_refused(status, image, origin, size); };
  return call;
}

}  // namespace

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                          const size_t* origin, const size_t* size, size_t row, size_t slice,
                          void* pointer, cl_uint count, const cl_event* waits, cl_event* event) {
  const Region region = pixels(image, size, 0, row, slice);
  return enqueue(
      on_pixels({__func__, queue, count, waits, event, blocking}, image, origin, size),
      [&](Recorder& uses) {
        uses.pixels(image, Mode::read, origin, size);
        uses.host(pointer, Mode::write, region);
      },
      PASS_ON(clEnqueueReadImage, queue, image, blocking, origin, size, row, slice, pointer, count,
              waits, event));
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                           const size_t* origin, const size_t* size, size_t row, size_t slice,
                           const void* pointer, cl_uint count, const cl_event* waits,
                           cl_event* event) {
  const Region region = pixels(image, size, 0, row, slice);
  return enqueue(
      on_pixels({__func__, queue, count, waits, event, blocking}, image, origin, size),
      [&](Recorder& uses) {
        uses.pixels(image, Mode::write, origin, size);
        uses.host(pointer, Mode::read, region);
      },
      PASS_ON(clEnqueueWriteImage, queue, image, blocking, origin, size, row, slice, pointer, count,
              waits, event));
}

cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem from, cl_mem to, const size_t* from_origin,
                          const size_t* to_origin, const size_t* size, cl_uint count,
                          const cl_event* waits, cl_event* event) {
  return enqueue(
      on_pixels({__func__, queue, count, waits, event}, from, from_origin, size),
      [&](Recorder& uses) {
        uses.pixels(from, Mode::read, from_origin, size);
        uses.pixels(to, Mode::write, to_origin, size);
      },
      PASS_ON(clEnqueueCopyImage, queue, from, to, from_origin, to_origin, size, count, waits,
              event));
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer,
                                  const size_t* origin, const size_t* size, size_t offset,
                                  cl_uint count, const cl_event* waits, cl_event* event) {
  const Region region = pixels(image, size, offset);
  return enqueue(
      on_pixels({__func__, queue, count, waits, event}, image, origin, size),
      [&](Recorder& uses) {
        uses.pixels(image, Mode::read, origin, size);
        uses.object(buffer, Mode::write, region);
      },
      PASS_ON(clEnqueueCopyImageToBuffer, queue, image, buffer, origin, size, offset, count, waits,
              event));
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image,
                                  size_t offset, const size_t* origin, const size_t* size,
                                  cl_uint count, const cl_event* waits, cl_event* event) {
  const Region region = pixels(image, size, offset);
  return enqueue(
      on_pixels({__func__, queue, count, waits, event}, image, origin, size),
      [&](Recorder& uses) {
        uses.object(buffer, Mode::read, region);
        uses.pixels(image, Mode::write, origin, size);
      },
      PASS_ON(clEnqueueCopyBufferToImage, queue, buffer, image, offset, origin, size, count, waits,
              event));
}

cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void* colour,
                          const size_t* origin, const size_t* size, cl_uint count,
                          const cl_event* waits, cl_event* event) {
  return enqueue(
      on_pixels({__func__, queue, count, waits, event}, image, origin, size),
      [&](Recorder& uses) { uses.pixels(image, Mode::write, origin, size); },
      PASS_ON(clEnqueueFillImage, queue, image, colour, origin, size, count, waits, event));
}
