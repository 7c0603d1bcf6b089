// Making, releasing and mapping buffers and images.
#include "enqueue.hpp"

using namespace cltour::check;

namespace {

cl_mem adopt_memory(cl_mem handle, cl_mem parent_handle = nullptr, const void* host = nullptr) {
  if (!handle) return handle;
  const auto flags = INFO(clGetMemObjectInfo, cl_mem_flags, handle, CL_MEM_FLAGS);
  cl_context context = INFO(clGetMemObjectInfo, cl_context, handle, CL_MEM_CONTEXT);
  const size_t offset = INFO(clGetMemObjectInfo, size_t, handle, CL_MEM_OFFSET);
  MemoryObject object{.read_only = (flags & CL_MEM_READ_ONLY) != 0};
  Memory& memory = object.memory;
  memory.size = INFO(clGetMemObjectInfo, size_t, handle, CL_MEM_SIZE);
  memory.is_image = INFO(clGetMemObjectInfo, cl_uint, handle, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER;

  with_checker([&](Checker& checker) {
    memory.number = ++checker.memory_objects_made;
    memory.context = checker.context_number(context);
    if (const MemoryObject* parent = checker.memory.find(parent_handle)) {
      object.storage = parent->storage;
      object.read_only = object.read_only || parent->read_only;
      memory.parent = parent->memory.number;
      memory.base = parent->memory.base + offset;
    } else if (flags & CL_MEM_USE_HOST_PTR) {
      object.storage = checker.host_memory;
      memory.base = reinterpret_cast<std::uintptr_t>(host);
    } else {
      object.storage = std::make_shared<Storage>();
    }
    checker.memory.add(handle, object);
  });
  return handle;
}

template <typename PassOn>
void* map(const Enqueue& call, cl_mem handle, cl_map_flags flags, std::optional<Region> region,
          cl_int* status_out, PassOn pass_on) {
  void* pointer = nullptr;
  std::vector<Access> accesses;
  const cl_int status = enqueue(
      call,
      [&](Recorder& uses) {
        uses.object(handle, flags == CL_MAP_READ ? Mode::read : Mode::write, region);
        accesses = uses.command.accesses;
      },
      [&] {
        cl_int result = CL_SUCCESS;
        pointer = pass_on(&result);
        return result;
      },
      [&](Checker& checker, const EventPtr& event) {
        MemoryObject* object = checker.memory.find(handle);
        if (object && !accesses.empty()) object->mapped.insert({pointer, {accesses[0], event}});
      });
  if (status_out) *status_out = status;
  return pointer;
}

}  // namespace

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host,
                      cl_int* status) {
  return adopt_memory(REAL(clCreateBuffer, context, flags, size, host, status), nullptr, host);
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties* properties,
                                    cl_mem_flags flags, size_t size, void* host, cl_int* status) {
  return adopt_memory(
      REAL(clCreateBufferWithProperties, context, properties, flags, size, host, status), nullptr,
      host);
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                         const void* region, cl_int* status) {
  return adopt_memory(REAL(clCreateSubBuffer, parent, flags, type, region, status), parent);
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                     const cl_image_desc* shape, void* host, cl_int* status) {
  return adopt_memory(REAL(clCreateImage, context, flags, format, shape, host, status),
                      shape ? shape->buffer : nullptr, host);
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties* properties,
                                   cl_mem_flags flags, const cl_image_format* format,
                                   const cl_image_desc* shape, void* host, cl_int* status) {
  return adopt_memory(
      REAL(clCreateImageWithProperties, context, properties, flags, format, shape, host, status),
      shape ? shape->buffer : nullptr, host);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                       size_t width, size_t height, size_t row, void* host, cl_int* status) {
  return adopt_memory(
      REAL(clCreateImage2D, context, flags, format, width, height, row, host, status), nullptr,
      host);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                       size_t width, size_t height, size_t depth, size_t row, size_t slice,
                       void* host, cl_int* status) {
  return adopt_memory(
      REAL(clCreateImage3D, context, flags, format, width, height, depth, row, slice, host, status),
      nullptr, host);
}

cl_int clRetainMemObject(cl_mem handle) {
  with_checker([&](Checker& checker) { checker.memory.count(handle, 1); });
  return REAL(clRetainMemObject, handle);
}

cl_int clReleaseMemObject(cl_mem handle) {
  with_checker([&](Checker& checker) {
    const MemoryObject* object = checker.memory.find(handle);
    if (object && checker.memory.references(handle) == 1) {
      // Its mappings end with it. Its host memory may next be another buffer's.
      for (const auto& [pointer, mapped] : object->mapped)
        std::erase(object->storage->open_mappings, mapped.event->mapping);
    }
    checker.memory.count(handle, -1);
  });
  return REAL(clReleaseMemObject, handle);
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, cl_uint count,
                         const cl_event* waits, cl_event* event, cl_int* status) {
  return map({__func__, queue, count, waits, event, blocking, Role::map}, buffer, flags,
             Region{offset, size}, status, [&](cl_int* result) {
               return REAL(clEnqueueMapBuffer, queue, buffer, blocking, flags, offset, size, count,
                           waits, event, result);
             });
}

void* clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                        const size_t* origin, const size_t* size, size_t* row, size_t* slice,
                        cl_uint count, const cl_event* waits, cl_event* event, cl_int* status) {
  return map({__func__, queue, count, waits, event, blocking, Role::map}, image, flags,
             std::nullopt, status, [&](cl_int* result) {
               return REAL(clEnqueueMapImage, queue, image, blocking, flags, origin, size, row,
                           slice, count, waits, event, result);
             });
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem handle, void* pointer, cl_uint count,
                               const cl_event* waits, cl_event* event) {
  // Gives `action` the oldest mapping at this pointer, if there is one.
  const auto with_mapping = [&](Checker& checker, const auto& action) {
    MemoryObject* object = checker.memory.find(handle);
    if (object && object->mapped.contains(pointer))
      action(object->mapped, object->mapped.lower_bound(pointer));
  };
  return enqueue(
      {__func__, queue, count, waits, event, CL_FALSE, Role::unmap},
      [&](Recorder& uses) {
        with_mapping(uses.checker, [&](auto& /*all*/, auto mapping) {
          uses.command.accesses = {mapping->second.access};
          uses.command.map = mapping->second.event;
        });
      },
      PASS_ON(clEnqueueUnmapMemObject, queue, handle, pointer, count, waits, event),
      [&](Checker& checker, const EventPtr& /*unmap*/) {
        with_mapping(checker, [](auto& all, auto mapping) { all.erase(mapping); });
      });
}
