#include "objects.hpp"

namespace cltour::check {
namespace {

// The launcher adds up the piles of one line, and decides what is a leak. Smaller ones would only
// fill the journal.
constexpr std::uint64_t smallest_pile = 4;

}  // namespace

void Objects::add(Handle handle, const Site* site, std::string name, std::uint64_t bytes) {
  std::shared_ptr<Object>& object = objects_[handle.pointer];
  if (object && object->references > 0) count_as_held(*object, -1);  // Released out of our sight.
  object =
      std::make_shared<Object>(Object{handle.type, &piles_[site], std::move(name), bytes, 1, site});
  count_as_held(*object, 1);
}

Object* Objects::at(const void* address) const {
  const auto found = objects_.find(address);
  return found == objects_.end() ? nullptr : found->second.get();
}

Object* Objects::find(Handle handle) const {
  Object* object = at(handle.pointer);
  if (!object || object->type != handle.type) return nullptr;
  const bool is_forgotten =
      handle.type == Type::event && object->references == 0 && object->generation != generation_;
  return is_forgotten ? nullptr : object;
}

std::shared_ptr<Object> Objects::share(Handle handle) const {
  return find(handle) ? objects_.at(handle.pointer) : nullptr;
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

// The journal is kept up to date, since a program can release objects until its last moment.
void Objects::count_as_held(const Object& object, int change) {
  Pile& pile = *object.pile;
  pile.held.count += change;
  pile.held.bytes += change * object.bytes;
  journal_.header().held.at(static_cast<std::size_t>(object.type)) += change;
  if (!pile.ticket && pile.held.count >= smallest_pile) {
    pile.ticket =
        journal_.add({.kind = "leak", .what = name_of(object.type), .second = {{object.made_at}}});
  }
  if (pile.ticket) journal_.set(*pile.ticket, pile.held);
}

Mistake use_after_release(const Object& object, const std::string& what, const MemoryUse& user) {
  return {.kind = "released",
          .what = object.description() + " " + what + " after its last release",
          .why =
              "the driver may have freed it, so the call can crash, or act on another object that "
              "has the same address.",
          .fix = "release it once, after its last use; or retain it for each further owner.",
          .first = {{object.released_at}},
          .second = user};
}

}  // namespace cltour::check
