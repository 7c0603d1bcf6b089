#include <fmt/format.h>

#include "hooks.hpp"

namespace cltour::check {

Mistake use_after_release(const Object& object, const std::string& how) {
  return {.kind = "released",
          .what = object.description() + " " + how + " after its last release",
          .why =
              "the driver may have freed it, so the call can crash, or act on another object that "
              "has the same address.",
          .fix = "release it once, after its last use; or retain it for each further owner.",
          .first = {{object.released_at}}};
}

std::optional<Mistake> check_use(const Objects& objects, Handle handle, const char* how) {
  if (!handle.pointer) return {};
  const Object* object = objects.find(handle);
  // An event outlives its callbacks, whatever the program has released.
  if (object && object->released_at && handle.pointer != event_of_callback)
    return use_after_release(*object, how);
  if (object || handle.type != ObjectType::memory) return {};

  const Object* other = objects.at(handle.pointer);
  return Mistake{
      .kind = "argument",
      .what = fmt::format("something that is no memory object is passed as one{}",
                          other && !other->released_at ? ": it is " + other->description() : ""),
      .why =
          "no clCreateBuffer or clCreateImage returned this value, and a driver may crash on "
          "it. A kernel cannot use a pointer to the host's memory.",
      .fix = "make a buffer, write the data into it, and pass its cl_mem."};
}

void ReleasedObjects::check_all(const Call& call, const char* how) {
  with_checker([&](Checker& checker) {
    const auto check = [&](Handle handle, bool is_in_list) {
      const bool is_awaited = is_in_list && handle.type == ObjectType::event;
      if (auto mistake = check_use(checker.objects, handle, is_awaited ? "is waited for" : how)) {
        mistake->second = {{checker.sites.here(call.name)}};
        checker.journal.add(*mistake);
      }
    };
    call.for_each_handle(std::cref(check));
  });
}

}  // namespace cltour::check
