#include "call.hpp"

#include <fmt/format.h>

namespace cltour::check {
namespace {

// By Type.
constexpr std::array<cl_int, type_names.size()> invalid_handle_codes = {
    CL_INVALID_CONTEXT, CL_INVALID_COMMAND_QUEUE, CL_INVALID_MEM_OBJECT, CL_INVALID_SAMPLER,
    CL_INVALID_PROGRAM, CL_INVALID_KERNEL,        CL_INVALID_EVENT};

}  // namespace

Call::Call(std::string_view name, std::initializer_list<Handle> handles) : name_(name) {
  if (handles.size() == 0) return;
  with_checker([&](Checker& checker) {
    for (const Handle handle : handles) uses(checker, handle);
  });
}

MemoryUse Call::as_party(Checker& checker) const {
  return {{site(checker)}, Mode::none, argument};
}

void Call::uses(Checker& checker, Handle handle, const char* how) {
  if (!handle.pointer && !null_handle_) null_handle_ = handle.type;
  if (!handle.pointer) return;
  Object* object = checker.objects.find(handle);
  // An event outlives its callbacks, whatever the program has released.
  if (object && object->released_at && handle.pointer != event_of_callback)
    checker.journal.add(use_after_release(*object, how, as_party(checker)));
  if (object || handle.type != Type::memory) return;

  Object* other = checker.objects.at(handle.pointer);
  checker.journal.add(
      {.kind = "argument",
       .what = fmt::format("something that is no memory object is passed as one{}",
                           other && !other->released_at ? ": it is " + other->description() : ""),
       .why = "no clCreateBuffer or clCreateImage returned this value, and a driver may crash on "
              "it. A kernel cannot use a pointer to the host's memory.",
       .fix = "make a buffer, write the data into it, and pass its cl_mem.",
       .second = as_party(checker)});
}

cl_int Call::returned(cl_int result, const Diagnosis& diagnose) {
  if (result == CL_SUCCESS || inside_runtime) return result;
  Cause cause;
  if (null_handle_ && result == invalid_handle_codes.at(static_cast<std::size_t>(*null_handle_))) {
    cause = {fmt::format("the {} is null", name_of(*null_handle_)),
             "check the status of the call that should have made it."};
  } else if (diagnose) {
    cause = diagnose(result);
  }
  if (cause.is_absent_feature) return result;
  with_checker([&](Checker& checker) {
    checker.journal.add({.kind = "failed",
                         .is_warning = true,
                         .what = cause.what,
                         .fix = cause.fix,
                         .second = as_party(checker),
                         .code = result,
                         .build_log = cause.build_log,
                         .source = cause.source});
  });
  return result;
}

}  // namespace cltour::check
