// The OpenCL 3.0 headers, and the way on to the real runtime.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS

// Each function that this library defines under one of these names is exported, so that it takes
// the place of the loader's when preloaded. The same functions fill the table of the layer.
#include <CL/cl_icd.h>
#include <CL/cl_layer.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace cltour::intercept {

/// What lies below the layer. It stays null under a loader that has no layers.
inline std::atomic<const cl_icd_dispatch*> below_layer;

/// True while this thread is inside the runtime, whose calls to itself are not the program's.
inline thread_local bool inside_runtime = false;

/// A tool may set this, to be called when a thread has entered the runtime or has left it.
inline void (*on_crossing)(bool enters) = nullptr;

/// Marks a call to the runtime or, given false, a call from it back to the program.
struct InsideRuntime {
  bool was = inside_runtime;
  explicit InsideRuntime(bool inside = true) { cross(inside); }
  ~InsideRuntime() { cross(was); }

  static void cross(bool inside) {
    if (std::exchange(inside_runtime, inside) != inside && on_crossing) on_crossing(inside);
  }
};

/// Releases are no longer passed on; see the checker's oclgrind_faults.cpp.
inline thread_local bool too_late_to_release = false;

void* find_in_loader(const char* name);

template <auto Entry, typename... Args>
auto call_runtime(const char* name, Args... args) {
  if constexpr (std::is_invocable_r_v<cl_int, decltype(cl_icd_dispatch{}.*Entry), Args...>) {
    if (too_late_to_release && std::string_view(name).starts_with("clRelease")) return CL_SUCCESS;
  }
  const InsideRuntime inside;
  // Once we are a layer, a preloaded call skips the loader, which would bring it here again.
  if (const cl_icd_dispatch* table = below_layer) return (table->*Entry)(args...);
  using Function = std::remove_cvref_t<decltype(cl_icd_dispatch{}.*Entry)>;
  static const auto in_loader = reinterpret_cast<Function>(find_in_loader(name));
  return in_loader(args...);
}

}  // namespace cltour::intercept

/// A call of the tool's own, which no hook sees.
#define REAL(function, ...) \
  cltour::intercept::call_runtime<&cl_icd_dispatch::function>(#function, __VA_ARGS__)

/// One fixed-size fact about an object, such as INFO(clGetMemObjectInfo, size_t, buffer,
/// CL_MEM_SIZE).
#define INFO(function, Type, ...)                                   \
  [&] {                                                             \
    std::array<Type, 1> fact{};                                     \
    REAL(function, __VA_ARGS__, sizeof fact, fact.data(), nullptr); \
    return fact[0];                                                 \
  }()

/// A query with its subject filled in. It still takes the room, the place and the size's place.
#define ASK(function, ...)                                             \
  [&](size_t ask_room, void* ask_value, size_t* ask_size) {            \
    return REAL(function, __VA_ARGS__, ask_room, ask_value, ask_size); \
  }

/// One fact that is text, or nothing if the runtime will not say.
#define TEXT(...) cltour::intercept::text_from(ASK(__VA_ARGS__))

namespace cltour::intercept {

template <typename Item, typename Ask>
std::vector<Item> list_from(Ask ask) {
  size_t size = 0;
  if (ask(0, nullptr, &size) != CL_SUCCESS) return {};
  std::vector<Item> items(size / sizeof(std::array<Item, 1>));
  if (size > 0) ask(size, items.data(), nullptr);
  return items;
}

template <typename Ask>
std::string text_from(Ask ask) {
  const std::vector<char> text = list_from<char>(ask);
  return {text.begin(), std::ranges::find(text, '\0')};
}

inline std::vector<cl_device_id> devices_of(cl_context context) {
  return list_from<cl_device_id>(ASK(clGetContextInfo, context, CL_CONTEXT_DEVICES));
}

inline std::vector<cl_device_id> devices_of(cl_program program) {
  return list_from<cl_device_id>(ASK(clGetProgramInfo, program, CL_PROGRAM_DEVICES));
}

}  // namespace cltour::intercept
