// What is known of the program's objects: its references to each, and what each queue, memory
// object and kernel is. The hook set in tracking.hpp keeps this up to date.
#pragma once

#include <cstring>
#include <functional>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "handle.hpp"
#include "sites.hpp"

namespace cltour::intercept {

struct Object {
  ObjectType type = ObjectType::context;
  std::string label;  ///< Such as "kernel blur". Most objects have none.
  int references = 1;
  const Site* made_at = nullptr;
  const Site* released_at = nullptr;  ///< Null while the program may use it.
  std::uint64_t generation = 0;       ///< When it was released; see forget_released_events().

  std::string description() const {
    return label.empty() ? std::string("the ") + type_name(type) : label;
  }
};

struct QueueState : Object {
  cl_context context = nullptr;
  cl_device_id device = nullptr;
  bool in_order = true;
  bool is_on_device = false;
};

struct MemoryState : Object {
  cl_context context = nullptr;
  cl_mem_flags flags = 0;
  cl_mem_object_type kind = CL_MEM_OBJECT_BUFFER;
  std::size_t size = 0;
  std::size_t pixel_size = 0;  ///< 0 unless it is an image.
  cl_mem parent = nullptr;     ///< The object whose memory it shares, from `offset` on.
  std::size_t offset = 0;
};

/// What the program has last set a kernel's argument to.
struct ArgumentValue {
  std::uint64_t times_set = 0;
  std::size_t size = 0;
  std::string bytes;  ///< Empty for local memory. For SVM, the pointer itself.
  /// The memory object or sampler whose handle the bytes are, or happen to equal.
  std::shared_ptr<Object> object;
};

struct KernelState : Object {
  std::string name;
  cl_program program = nullptr;
  std::vector<ArgumentValue> arguments;
};

class Objects {
 public:
  /// A queue, a memory object or a kernel must come as the state of its own type.
  void add(Handle handle, const Site* site,
           std::shared_ptr<Object> object = std::make_shared<Object>());

  /// The object at this address, even if it has been released. It may have any type.
  Object* at(const void* address) const;
  /// Null unless the handle is known to be an object of its own type. It may have been released.
  Object* find(Handle handle) const;
  QueueState* find(cl_command_queue queue) const {
    return static_cast<QueueState*>(find(Handle(queue)));
  }
  MemoryState* find(cl_mem memory) const { return static_cast<MemoryState*>(find(Handle(memory))); }
  KernelState* find(cl_kernel kernel) const {
    return static_cast<KernelState*>(find(Handle(kernel)));
  }
  /// Whether the program has a reference to it.
  bool is_held(Handle handle) const;
  /// Whether the program had references to it, and has given up the last.
  bool is_released(Handle handle) const;

  void retain(Handle handle);
  /// Returns the object if that was the program's last reference. The caller sets `released_at`.
  Object* release(Handle handle);
  /// The runtime has handed the handle out again, so something still keeps the object alive.
  void revive(Handle handle);
  /// An extension may be about to make an event that we never see, at the address of any of them.
  void forget_released_events() { ++generation_; }

  void set_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value);

  /// If set, it is told when the program begins to hold an object (1), and when it stops (-1).
  std::function<void(const Object&, int change)> on_held;

 private:
  void count_as_held(const Object& object, int change) const {
    if (on_held) on_held(object, change);
  }

  /// A released object stays until its address is used again, which allocators soon do.
  std::unordered_map<const void*, std::shared_ptr<Object>> objects_;
  std::uint64_t generation_ = 0;
};

/// A kernel's argument as a handle, or null if it cannot be one.
template <typename Wanted>
Wanted handle_in(const void* value, std::size_t size) {
  Wanted handle = nullptr;
  if (value && size == sizeof(void*)) std::memcpy(&handle, value, size);
  return handle;
}

}  // namespace cltour::intercept
