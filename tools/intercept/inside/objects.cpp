#include "objects.hpp"

namespace cltour::intercept {

void Objects::add(Handle handle, const Site* site, std::shared_ptr<Object> object) {
  object->type = handle.type;
  object->made_at = site;
  std::shared_ptr<Object>& entry = objects_[handle.pointer];
  if (entry && entry->references > 0) count_as_held(*entry, -1);  // Released out of our sight.
  entry = std::move(object);
  count_as_held(*entry, 1);
}

Object* Objects::at(const void* address) const {
  const auto found = objects_.find(address);
  return found == objects_.end() ? nullptr : found->second.get();
}

Object* Objects::find(Handle handle) const {
  Object* object = at(handle.pointer);
  if (!object || object->type != handle.type) return nullptr;
  const bool is_forgotten = handle.type == ObjectType::event && object->references == 0 &&
                            object->generation != generation_;
  return is_forgotten ? nullptr : object;
}

bool Objects::is_held(Handle handle) const {
  const Object* object = find(handle);
  return object && object->references > 0;
}

bool Objects::is_released(Handle handle) const {
  const Object* object = find(handle);
  return object && object->references == 0;
}

void Objects::retain(Handle handle) {
  Object* object = find(handle);
  if (!object) return;
  object->released_at = nullptr;
  if (++object->references == 1) count_as_held(*object, 1);
}

Object* Objects::release(Handle handle) {
  Object* object = find(handle);
  if (!object || object->references == 0 || --object->references > 0) return nullptr;
  count_as_held(*object, -1);
  object->generation = generation_;
  return object;
}

void Objects::revive(Handle handle) {
  if (Object* object = find(handle)) object->released_at = nullptr;
}

void Objects::set_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
  KernelState* state = find(kernel);
  if (!state || index >= state->arguments.size()) return;
  ArgumentValue& argument = state->arguments[index];
  ++argument.times_set;
  argument.size = size;
  argument.bytes.assign(value ? std::string_view(static_cast<const char*>(value), size) : "");
  // It is shared, so that the object is still known when its address has been used again.
  const auto found = objects_.find(handle_in<void*>(value, size));
  const bool is_object = found != objects_.end() && (found->second->type == ObjectType::memory ||
                                                     found->second->type == ObjectType::sampler);
  argument.object = is_object ? found->second : nullptr;
}

}  // namespace cltour::intercept
