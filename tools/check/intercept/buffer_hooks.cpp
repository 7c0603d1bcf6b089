// Reads, writes, copies and fills of buffers.
#include "enqueue.hpp"

using namespace cltour::check;

namespace {

// A pitch of 0 stands for "packed tightly".
Region rectangle(const size_t* origin, const size_t* size, size_t row_pitch, size_t slice_pitch) {
  if (!origin || !size) return {};
  if (row_pitch == 0) row_pitch = size[0];
  if (slice_pitch == 0) slice_pitch = size[1] * row_pitch;
  return {origin[2] * slice_pitch + origin[1] * row_pitch + origin[0],
          size[0],
          size[1],
          row_pitch,
          size[2],
          slice_pitch};
}

}  // namespace

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void* pointer, cl_uint count, const cl_event* waits,
                           cl_event* event) {
  return enqueue(
      {__func__, queue, count, waits, event, blocking},
      [&](Recorder& uses) {
        uses.object(buffer, Mode::read, Region{offset, size});
        uses.host(pointer, Mode::write, {0, size});
      },
      PASS_ON(clEnqueueReadBuffer, queue, buffer, blocking, offset, size, pointer, count, waits,
              event));
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void* pointer, cl_uint count, const cl_event* waits,
                            cl_event* event) {
  return enqueue(
      {__func__, queue, count, waits, event, blocking},
      [&](Recorder& uses) {
        uses.object(buffer, Mode::write, Region{offset, size});
        uses.host(pointer, Mode::read, {0, size});
      },
      PASS_ON(clEnqueueWriteBuffer, queue, buffer, blocking, offset, size, pointer, count, waits,
              event));
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                               const size_t* origin, const size_t* host_origin, const size_t* size,
                               size_t row, size_t slice, size_t host_row, size_t host_slice,
                               void* pointer, cl_uint count, const cl_event* waits,
                               cl_event* event) {
  return enqueue(
      {__func__, queue, count, waits, event, blocking},
      [&](Recorder& uses) {
        uses.object(buffer, Mode::read, rectangle(origin, size, row, slice));
        uses.host(pointer, Mode::write, rectangle(host_origin, size, host_row, host_slice));
      },
      PASS_ON(clEnqueueReadBufferRect, queue, buffer, blocking, origin, host_origin, size, row,
              slice, host_row, host_slice, pointer, count, waits, event));
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                const size_t* origin, const size_t* host_origin, const size_t* size,
                                size_t row, size_t slice, size_t host_row, size_t host_slice,
                                const void* pointer, cl_uint count, const cl_event* waits,
                                cl_event* event) {
  return enqueue(
      {__func__, queue, count, waits, event, blocking},
      [&](Recorder& uses) {
        uses.object(buffer, Mode::write, rectangle(origin, size, row, slice));
        uses.host(pointer, Mode::read, rectangle(host_origin, size, host_row, host_slice));
      },
      PASS_ON(clEnqueueWriteBufferRect, queue, buffer, blocking, origin, host_origin, size, row,
              slice, host_row, host_slice, pointer, count, waits, event));
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t size, cl_uint count, const cl_event* waits,
                           cl_event* event) {
  return enqueue(
      {__func__, queue, count, waits, event},
      [&](Recorder& uses) {
        uses.object(from, Mode::read, Region{from_offset, size});
        uses.object(to, Mode::write, Region{to_offset, size});
      },
      PASS_ON(clEnqueueCopyBuffer, queue, from, to, from_offset, to_offset, size, count, waits,
              event));
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
                               const size_t* from_origin, const size_t* to_origin,
                               const size_t* size, size_t from_row, size_t from_slice,
                               size_t to_row, size_t to_slice, cl_uint count, const cl_event* waits,
                               cl_event* event) {
  return enqueue(
      {__func__, queue, count, waits, event},
      [&](Recorder& uses) {
        uses.object(from, Mode::read, rectangle(from_origin, size, from_row, from_slice));
        uses.object(to, Mode::write, rectangle(to_origin, size, to_row, to_slice));
      },
      PASS_ON(clEnqueueCopyBufferRect, queue, from, to, from_origin, to_origin, size, from_row,
              from_slice, to_row, to_slice, count, waits, event));
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern,
                           size_t pattern_size, size_t offset, size_t size, cl_uint count,
                           const cl_event* waits, cl_event* event) {
  return enqueue(
      {__func__, queue, count, waits, event},
      [&](Recorder& uses) {
        uses.object(buffer, Mode::write, Region{offset, size});
      },
      PASS_ON(clEnqueueFillBuffer, queue, buffer, pattern, pattern_size, offset, size, count, waits,
              event));
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint objects, const cl_mem* list,
                                  cl_mem_migration_flags flags, cl_uint count,
                                  const cl_event* waits, cl_event* event) {
  return enqueue(
      {__func__, queue, count, waits, event, CL_FALSE, Role::migrate},
      [&](Recorder& uses) {
        const Mode mode =
            flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED ? Mode::write : Mode::read;
        for (cl_uint i = 0; list && i < objects; ++i) uses.object(list[i], mode);
      },
      PASS_ON(clEnqueueMigrateMemObjects, queue, objects, list, flags, count, waits, event));
}
