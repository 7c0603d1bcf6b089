// Defines every OpenCL function. A tool includes this in one file, after it has said
//   using ToolHooks = HookSets<...>;
#pragma once

#include "hook_sets.hpp"

namespace cltour::intercept {

template <typename Result>
Result run_entry_point(auto& call) {
  cl_int* const status_out = call.status_out;
  ToolHooks::run(call);
  if (status_out) *status_out = call.status;
  if constexpr (std::is_pointer_v<Result>) return call.result;
  if constexpr (std::same_as<Result, cl_int>) return call.status;
}

}  // namespace cltour::intercept

// The functions belong to no namespace, and the list names their callbacks' types without one.
using namespace cltour::intercept;

#define AND_PARAMETER(Type, name, ...) , Type name
#define ALL_BUT_FIRST(first, ...) __VA_ARGS__
#define WITHOUT_FIRST_COMMA(...) ALL_BUT_FIRST(__VA_ARGS__)
#define STORE_ARGUMENT(Type, name, ...) call.MEMBER_FOR(name, __VA_ARGS__) = name;

#define FUNCTION(Result, Name, Base, ...)                                            \
  Result cl##Name(WITHOUT_FIRST_COMMA(EACH_PARAMETER(AND_PARAMETER, __VA_ARGS__))) { \
    Name call;                                                                       \
    call.name = "cl" #Name;                                                          \
    EACH_PARAMETER(STORE_ARGUMENT, __VA_ARGS__)                                      \
    return run_entry_point<Result>(call);                                            \
  }
#include "api.def"
