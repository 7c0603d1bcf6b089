// Making and mapping buffers and images.
#include "enqueue.hpp"
#include "oclgrind_faults.hpp"

using namespace cltour::check;

namespace {

// Where a new memory object's contents come from.
struct Origin {
  const void* host = nullptr;
  cl_mem parent = nullptr;
  const cl_mem_properties* properties = nullptr;  ///< They can import memory from elsewhere.
};

// The runtime's pitches count only where the pixels lie in the host's memory or in a buffer.
void lay_out_image(MemoryObject& image, bool is_packed) {
  const auto ask = [&](cl_image_info what) {
    return std::max<size_t>(INFO(clGetImageInfo, size_t, image.handle, what), 1);
  };
  auto& [pixel, row, slice] = image.layout;
  pixel = ask(CL_IMAGE_ELEMENT_SIZE);
  if (INFO(clGetImageInfo, cl_uint, image.handle, CL_IMAGE_NUM_MIP_LEVELS) > 1)
    return not_checked("the levels of a mipmapped image, which counts as one whole");

  const bool is_1d_array = image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  const bool is_2d_array = image.type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  const std::array<size_t, 3> origin{},
      size{ask(CL_IMAGE_WIDTH), ask(is_1d_array ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_HEIGHT),
           ask(is_2d_array ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_DEPTH)};
  row = std::max(size[0] * pixel,
                 is_packed ? 0 : ask(is_1d_array ? CL_IMAGE_SLICE_PITCH : CL_IMAGE_ROW_PITCH));
  slice = std::max(size[1] * row, is_packed ? 0 : ask(CL_IMAGE_SLICE_PITCH));
  image.memory.size = image.box(origin.data(), size.data()).end();
}

cl_mem adopt_memory(Call& call, cl_mem handle, cl_int* status, const Origin& origin,
                    const Diagnosis& diagnose) {
  call.returned(call.status, diagnose);
  if (status) *status = call.status;
  if (!handle) return handle;
  cl_context context = INFO(clGetMemObjectInfo, cl_context, handle, CL_MEM_CONTEXT);
  const size_t offset = INFO(clGetMemObjectInfo, size_t, handle, CL_MEM_OFFSET);
  const auto object = std::make_shared<MemoryObject>();
  object->handle = handle;
  object->flags = INFO(clGetMemObjectInfo, cl_mem_flags, handle, CL_MEM_FLAGS);
  object->type = INFO(clGetMemObjectInfo, cl_mem_object_type, handle, CL_MEM_TYPE);
  Memory& memory = object->memory;
  const size_t bytes = memory.size = INFO(clGetMemObjectInfo, size_t, handle, CL_MEM_SIZE);
  memory.is_image = object->type != CL_MEM_OBJECT_BUFFER;
  if (memory.is_image)
    lay_out_image(*object, !origin.parent && !(object->flags & CL_MEM_USE_HOST_PTR));
  if (!memory.is_image && !origin.host && !origin.parent) mark_as_unset(context, handle);

  with_checker([&](Checker& checker) {
    memory.number = ++checker.memory_objects_made;
    memory.context = checker.context_number(context);
    object->parent = lookup(checker.memory, origin.parent);
    if (const MemoryObject* parent = object->parent.get()) {
      object->storage = parent->storage;
      object->flags |= parent->flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
      memory.parent = parent->memory.number;
      memory.base = parent->memory.base + offset;
      if (parent->memory.is_image) {
        object->layout = parent->layout;
        memory.size = parent->memory.size;
      }
    } else if (origin.host && (object->flags & CL_MEM_USE_HOST_PTR)) {
      object->storage = checker.host_memory;
      memory.base = reinterpret_cast<std::uintptr_t>(origin.host);
      checker.transfers.lend(memory);
    } else {
      object->storage = std::make_shared<Storage>();
      if (!origin.host && !origin.parent && !(origin.properties && *origin.properties))
        object->storage->unwritten = Unwritten(memory.size);
    }
    // Oclgrind does not note what a kernel writes to a buffer through an image, either.
    if (origin.host || memory.is_image) object->whole().is_written_by_host = true;
    if (origin.host && (object->flags & CL_MEM_COPY_HOST_PTR)) {
      checker.transfers.check_copied({reinterpret_cast<std::uintptr_t>(origin.host), memory.size},
                                     call.site(checker));
    }
    checker.memory[handle] = object;
    checker.objects.add(handle, call.site(checker), name_of(memory), origin.parent ? 0 : bytes);
  });
  return handle;
}

cl_mem adopt_buffer(Call& call, cl_mem handle, cl_int* status, const Origin& origin,
                    cl_context context, cl_mem_flags flags, size_t size) {
  return adopt_memory(call, handle, status, origin, [&](cl_int failure) {
    return why_no_buffer(failure, context, flags, size, origin.host);
  });
}

cl_mem adopt_image(Call& call, cl_mem handle, cl_int* status, Origin origin, cl_context context,
                   cl_mem_flags flags, const cl_image_format* format, const cl_image_desc* shape) {
  if (shape) origin.parent = shape->buffer;
  return adopt_memory(call, handle, status, origin, [&](cl_int failure) {
    return why_no_image(failure, context, flags, format, shape, origin.host);
  });
}

void* map(const Enqueue& call, cl_mem handle, cl_map_flags flags, cl_int* status_out,
          const auto& describe, const auto& pass_on) {
  void* pointer = nullptr;
  std::vector<Access> accesses;
  const cl_int status = enqueue(
      call,
      [&](Recorder& uses) {
        describe(uses, flags == CL_MAP_READ ? Mode::read : Mode::write);
        accesses = uses.command.accesses;
      },
      [&] {
        cl_int result = CL_SUCCESS;
        pointer = pass_on(&result);
        return result;
      },
      [&](Checker& checker, const EventPtr& event) {
        const std::shared_ptr<MemoryObject> object = lookup(checker.memory, handle);
        if (!object || accesses.empty()) return;
        object->mapped.insert({pointer, {accesses[0], event}});
        // Until it is complete, the map may be filling the memory that it returned.
        if (!call.blocking) {
          checker.transfers.watch(
              *event, {nullptr, object->memory, mapped_bytes(pointer, accesses[0]), Mode::write},
              Role::map);
        }
      });
  if (status_out) *status_out = status;
  return pointer;
}

}  // namespace

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host,
                      cl_int* status) {
  Call call(__func__, {context});
  cl_mem buffer = REAL(clCreateBuffer, context, flags, size, host, &call.status);
  return adopt_buffer(call, buffer, status, {host}, context, flags, size);
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties* properties,
                                    cl_mem_flags flags, size_t size, void* host, cl_int* status) {
  Call call(__func__, {context});
  cl_mem buffer =
      REAL(clCreateBufferWithProperties, context, properties, flags, size, host, &call.status);
  return adopt_buffer(call, buffer, status, {host, nullptr, properties}, context, flags, size);
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                         const void* region, cl_int* status) {
  Call call(__func__, {parent});
  cl_mem buffer = REAL(clCreateSubBuffer, parent, flags, type, region, &call.status);
  return adopt_memory(call, buffer, status, {nullptr, parent},
                      [&](cl_int failure) { return why_no_sub_buffer(failure, parent, region); });
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                     const cl_image_desc* shape, void* host, cl_int* status) {
  Call call(__func__, {context});
  cl_mem image = REAL(clCreateImage, context, flags, format, shape, host, &call.status);
  return adopt_image(call, image, status, {host}, context, flags, format, shape);
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties* properties,
                                   cl_mem_flags flags, const cl_image_format* format,
                                   const cl_image_desc* shape, void* host, cl_int* status) {
  Call call(__func__, {context});
  cl_mem image = REAL(clCreateImageWithProperties, context, properties, flags, format, shape, host,
                      &call.status);
  return adopt_image(call, image, status, {host, nullptr, properties}, context, flags, format,
                     shape);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                       size_t width, size_t height, size_t row, void* host, cl_int* status) {
  Call call(__func__, {context});
  cl_mem image =
      REAL(clCreateImage2D, context, flags, format, width, height, row, host, &call.status);
  const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, width, height};
  return adopt_image(call, image, status, {host}, context, flags, format, &shape);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                       size_t width, size_t height, size_t depth, size_t row, size_t slice,
                       void* host, cl_int* status) {
  Call call(__func__, {context});
  cl_mem image = REAL(clCreateImage3D, context, flags, format, width, height, depth, row, slice,
                      host, &call.status);
  return adopt_image(call, image, status, {host}, context, flags, format, nullptr);
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, cl_uint count,
                         const cl_event* waits, cl_event* event, cl_int* status) {
  return map(
      {__func__, queue, count, waits, event, blocking, Role::map}, buffer, flags, status,
      [&](Recorder& uses, Mode mode) {
        uses.object(buffer, mode, Region{offset, size});
      },
      [&](cl_int* result) {
        return REAL(clEnqueueMapBuffer, queue, buffer, blocking, flags, offset, size, count, waits,
                    event, result);
      });
}

void* clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                        const size_t* origin, const size_t* size, size_t* row, size_t* slice,
                        cl_uint count, const cl_event* waits, cl_event* event, cl_int* status) {
  return map(
      {__func__, queue, count, waits, event, blocking, Role::map}, image, flags, status,
      [&](Recorder& uses, Mode mode) { uses.pixels(image, mode, origin, size); },
      [&](cl_int* result) {
        return REAL(clEnqueueMapImage, queue, image, blocking, flags, origin, size, row, slice,
                    count, waits, event, result);
      });
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem handle, void* pointer, cl_uint count,
                               const cl_event* waits, cl_event* event) {
  // Gives `action` the oldest mapping at this pointer, if there is one.
  const auto with_mapping = [&](Checker& checker, const auto& action) {
    const std::shared_ptr<MemoryObject> object = lookup(checker.memory, handle);
    if (object && object->mapped.contains(pointer))
      action(object->mapped, object->mapped.lower_bound(pointer));
  };
  const auto diagnose = [](cl_int status) {
    if (status != CL_INVALID_VALUE) return Cause{};
    return Cause{"no open mapping of this memory object has that pointer",
                 "unmap once, with the very pointer that the map returned."};
  };
  return enqueue(
      {__func__, queue, count, waits, event, CL_FALSE, Role::unmap, diagnose},
      [&](Recorder& uses) {
        uses.call.uses(uses.checker, handle);
        with_mapping(uses.checker, [&](auto& /*all*/, auto mapping) {
          uses.command.accesses = {mapping->second.access};
          uses.command.map = mapping->second.event;
          if (mapping->second.access.storage == uses.checker.host_memory) return;
          // The runtime may take the memory back at any time from now on.
          const Region bytes = mapped_bytes(pointer, mapping->second.access);
          uses.checker.transfers.before_command_writes(bytes);
          uses.checker.transfers.before_free(bytes, nullptr);
        });
      },
      PASS_ON(clEnqueueUnmapMemObject, queue, handle, pointer, count, waits, event),
      [&](Checker& checker, const EventPtr& /*unmap*/) {
        with_mapping(checker, [](auto& all, auto mapping) { all.erase(mapping); });
      });
}
