// The program's references to its objects: which are released, and which pile up.
#pragma once

#include <memory>
#include <optional>
#include <unordered_map>

#include "journal.hpp"
#include "tools/intercept/inside/opencl.hpp"

namespace cltour::check {

/// Any of OpenCL's handles, with its type.
struct Handle {
  Handle(cl_context context) : type(Type::context), pointer(context) {}
  Handle(cl_command_queue queue) : type(Type::queue), pointer(queue) {}
  Handle(cl_mem memory) : type(Type::memory), pointer(memory) {}
  Handle(cl_sampler sampler) : type(Type::sampler), pointer(sampler) {}
  Handle(cl_program program) : type(Type::program), pointer(program) {}
  Handle(cl_kernel kernel) : type(Type::kernel), pointer(kernel) {}
  Handle(cl_event event) : type(Type::event), pointer(event) {}

  Type type;
  void* pointer;
};

inline const char* name_of(Type type) {
  return type_names.at(static_cast<std::size_t>(type));
}

/// The objects from one site that the program still holds.
struct Pile {
  JournalHeader::Tally held{};
  std::optional<std::size_t> ticket;
};

struct Object {
  Type type = Type::context;
  Pile* pile = nullptr;
  std::string name;  ///< Such as "buffer 3". Most objects have none.
  std::uint64_t bytes = 0;
  int references = 0;
  const Site* made_at = nullptr;
  const Site* released_at = nullptr;  ///< Null while the program may use it.
  std::uint64_t generation = 0;       ///< When it was released; see forget_released_events().
  bool has_options = false;  ///< A program's: whether it was built with any, even empty ones.

  std::string description() const {
    return name.empty() ? std::string("the ") + name_of(type) : name;
  }
};

class Objects {
 public:
  explicit Objects(Journal& journal) : journal_(journal) {}

  void add(Handle handle, const Site* site, std::string name = {}, std::uint64_t bytes = 0);
  /// The object at this address, even if it has been released. It may have any type.
  Object* at(const void* address) const;
  /// Null unless the handle is known to be an object of its own type.
  Object* find(Handle handle) const;
  /// The same, for one who must still know the object when its address has been used again.
  std::shared_ptr<Object> share(Handle handle) const;

  void retain(Handle handle);
  /// Returns the object if that was the program's last reference. The caller sets `released_at`.
  Object* release(Handle handle);
  /// The runtime has handed the handle out again, so something still keeps the object alive.
  void revive(Handle handle);

  /// An extension may be about to make an event that we never see, at the address of any of them.
  void forget_released_events() { ++generation_; }

 private:
  void count_as_held(const Object& object, int change);

  Journal& journal_;
  /// A released object stays until its address is used again, which allocators soon do.
  std::unordered_map<const void*, std::shared_ptr<Object>> objects_;
  std::unordered_map<const Site*, Pile> piles_;
  std::uint64_t generation_ = 0;
};

/// `what` says how the released object was used, and `user` by which call.
Mistake use_after_release(const Object& object, const std::string& what, const MemoryUse& user);

}  // namespace cltour::check
