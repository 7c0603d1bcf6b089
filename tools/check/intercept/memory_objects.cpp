#include "hooks.hpp"
#include "oclgrind_faults.hpp"
#include "tools/intercept/inside/tracking.hpp"

namespace cltour::check {
namespace {

// The runtime's pitches count only where the pixels lie in the host's memory or in a buffer.
void lay_out_image(MemoryObject& image, const MemoryState& state) {
  const bool is_packed = !state.parent && !(state.flags & CL_MEM_USE_HOST_PTR);
  const auto ask = [&](cl_image_info what) {
    return std::max<size_t>(INFO(clGetImageInfo, size_t, image.handle, what), 1);
  };
  auto& [pixel, row, slice] = image.layout;
  pixel = state.pixel_size;
  if (INFO(clGetImageInfo, cl_uint, image.handle, CL_IMAGE_NUM_MIP_LEVELS) > 1)
    return not_checked("the levels of a mipmapped image, which counts as one whole");

  const bool is_1d_array = state.kind == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  const bool is_2d_array = state.kind == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  const std::array<size_t, 3> origin{},
      size{ask(CL_IMAGE_WIDTH), ask(is_1d_array ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_HEIGHT),
           ask(is_2d_array ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_DEPTH)};
  row = std::max(size[0] * pixel,
                 is_packed ? 0 : ask(is_1d_array ? CL_IMAGE_SLICE_PITCH : CL_IMAGE_ROW_PITCH));
  slice = std::max(size[1] * row, is_packed ? 0 : ask(CL_IMAGE_SLICE_PITCH));
  image.memory.size = image.box(origin.data(), size.data()).end();
}

// Where the new object's contents are, and which of them are set.
void find_storage(Checker& checker, MemoryObject& object, const MemoryState& state,
                  const CreateMemory& call) {
  Memory& memory = object.memory;
  if (const MemoryObject* parent = object.parent.get()) {
    object.storage = parent->storage;
    memory.parent = parent->memory.number;
    memory.base = parent->memory.base + state.offset;
    if (parent->memory.is_image) {
      object.layout = parent->layout;
      memory.size = parent->memory.size;
    }
  } else if (call.host_ptr && (state.flags & CL_MEM_USE_HOST_PTR)) {
    object.storage = checker.host_memory;
    memory.base = address_of(call.host_ptr);
    checker.transfers.lend(memory);
  } else {
    object.storage = std::make_shared<Storage>();
    const bool may_import = call.properties && *call.properties;
    if (!call.host_ptr && !state.parent && !may_import)
      object.storage->unwritten = Unwritten(memory.size);
  }
}

// A query has handed out the child's parent, which the program may have released.
void revive_parent(cl_mem child, cl_mem parent) {
  with_checker([&](Checker& checker) {
    const std::shared_ptr<MemoryObject> object = lookup(checker.memory, child);
    if (object && object->parent) checker.memory[parent] = object->parent;
  });
}

struct Destruction {
  Notify<cl_mem> function;
  void* data;
  std::shared_ptr<MemoryObject> object;
};

// The runtime destroys a memory object only when every command that uses it is complete.
void CL_CALLBACK run_destructor(cl_mem handle, void* data) {
  const std::unique_ptr<Destruction> destruction(static_cast<Destruction*>(data));
  const InsideRuntime outside(false);
  with_checker([&](Checker& checker) {
    if (const auto object = std::move(destruction->object))
      checker.model.destroyed(*object->storage, object->memory);
    checker.transfers.check_finished();
  });
  destruction->function(handle, destruction->data);
}

}  // namespace

void MemoryObjects::after(const CreateMemory& call) {
  if (!call.result) return;
  const MemoryState state = state_of(call.result);
  const auto object = std::make_shared<MemoryObject>();
  object->handle = call.result;
  Memory& memory = object->memory;
  memory.size = state.size;
  memory.is_image = state.kind != CL_MEM_OBJECT_BUFFER;
  if (memory.is_image) lay_out_image(*object, state);
  if (!memory.is_image && !call.host_ptr && !state.parent)
    mark_as_unset(state.context, call.result);

  with_checker([&](Checker& checker) {
    memory.number = ++checker.memory_objects_made;
    memory.context = checker.context_number(state.context);
    object->parent = lookup(checker.memory, state.parent);
    find_storage(checker, *object, state, call);
    // Oclgrind does not note what a kernel writes to a buffer through an image, either.
    if (call.host_ptr || memory.is_image) object->whole().is_written_by_host = true;
    if (call.host_ptr && (state.flags & CL_MEM_COPY_HOST_PTR))
      checker.transfers.check_copied({address_of(call.host_ptr), memory.size}, state.made_at);
    checker.memory[call.result] = object;
    checker.objects.find(call.result)->label = name_of(memory);
  });
}

// The model does not cover the other kinds, which we know only by their handles.
void MemoryObjects::after(const Create<cl_mem>& call) {
  if (!call.result) return;
  not_checked(call.name == "clCreatePipe"              ? "pipes"
              : call.name == "clCreateFromEGLImageKHR" ? shared_with_egl
                                                       : shared_with_opengl);
}

// Its mappings end with it. Its host memory may next be another buffer's.
void MemoryObjects::before(const ReleaseMemObject& call) {
  with_checker([&](Checker& checker) {
    const std::shared_ptr<MemoryObject> object = lookup(checker.memory, call.object);
    if (!object || checker.objects.is_held(call.object)) return;
    for (const auto& [pointer, mapped] : object->mapped) {
      object->storage->close_mapping(mapped.event->identity.number, mapped.access.region);
      if (object->storage != checker.host_memory)
        checker.transfers.before_free(mapped_bytes(pointer, mapped.access), nullptr);
    }
    checker.transfers.take_back(object->memory);
    if (object->is_given_up) checker.transfers.unshare(object->memory.base);
    checker.memory.erase(call.object);
  });
}

void MemoryObjects::around(SetMemObjectDestructorCallback& call, const PassOn& pass_on) {
  if (!call.pfn_notify) return pass_on();
  auto* destruction = new Destruction{call.pfn_notify, call.user_data};
  with_checker(
      [&](Checker& checker) { destruction->object = lookup(checker.memory, call.memobj); });
  call.pfn_notify = run_destructor;
  call.user_data = destruction;
  pass_on();
  if (call.status != CL_SUCCESS) delete destruction;
}

void MemoryObjects::after(const GetMemObjectInfo& call) {
  if (call.has_answer() && call.what == CL_MEM_ASSOCIATED_MEMOBJECT)
    revive_parent(call.memobj, call.answer<cl_mem>());
}

void MemoryObjects::after(const GetImageInfo& call) {
  if (call.has_answer() && call.what == CL_IMAGE_BUFFER)
    revive_parent(call.image, call.answer<cl_mem>());
}

void MemoryObjects::after(const SVMAlloc& call) {
  if (!call.result) return;
  with_checker([&](Checker& checker) {
    checker.journal.not_checked(shared_virtual_memory);
    checker.uses_svm = true;
    checker.transfers.share({address_of(call.result), call.size});
  });
}

void MemoryObjects::before(const SVMFree& call) {
  with_checker([&](Checker& checker) {
    checker.transfers.before_free(checker.transfers.unshare(address_of(call.svm_pointer)),
                                  checker.sites.here(call.name));
  });
}

}  // namespace cltour::check
