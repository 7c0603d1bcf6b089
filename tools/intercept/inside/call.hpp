// A call to OpenCL as a struct: what all calls have, and what each family of functions has.
// A hook that takes one of these sees every function of the family; api.def says which those are.
#pragma once

#include <concepts>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string_view>
#include <vector>

#include "handle.hpp"

namespace cltour::intercept {

template <typename Object>
using Notify = void(CL_CALLBACK*)(Object, void*);
using ErrorCallback = void(CL_CALLBACK*)(const char*, const void*, size_t, void*);
using EventCallback = void(CL_CALLBACK*)(cl_event, cl_int, void*);
using SvmFreeCallback = void(CL_CALLBACK*)(cl_command_queue, cl_uint, void**, void*);
using NativeKernel = void(CL_CALLBACK*)(void*);

/// Every argument and result in OpenCL is an integer or a pointer, so each fits in one of these.
using Word = std::uint64_t;

inline Word address_of(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

struct NamedArgument {
  std::string_view type, name;
  Word value;
};

using HandleVisitor = std::function<void(Handle handle, bool is_in_list)>;

struct Call {
  std::string_view name;       ///< Such as "clFlush".
  cl_int status = CL_SUCCESS;  ///< Whether the function returns it or puts it in errcode_ret.
  cl_int* status_out = nullptr;

  /// The arguments in order, for those who treat all functions alike.
  virtual std::vector<NamedArgument> arguments() const = 0;
  /// Visits each object that the call is given, null ones too.
  virtual void for_each_handle(const HandleVisitor& visit) const = 0;
  /// Makes the call, past all hooks, and keeps its status and result.
  virtual void pass_to_runtime() = 0;

 protected:
  ~Call() = default;
};

template <typename Result>
struct Returns : Call {
  Result result = nullptr;
};

template <typename Object>
struct Create : Returns<Object> {};

template <typename Object>
struct Retain : Call {
  Object object = nullptr;
};

template <typename Object>
struct Release : Call {
  Object object = nullptr;
};

/// Makes a buffer, a sub-buffer or an image. What the function does not take is zero.
struct CreateMemory : Create<cl_mem> {
  cl_context context = nullptr;
  const cl_mem_properties* properties = nullptr;
  cl_mem_flags flags = 0;
  size_t size = 0;
  void* host_ptr = nullptr;
  cl_mem buffer = nullptr;
  const cl_image_format* image_format = nullptr;
  const cl_image_desc* image_desc = nullptr;

  /// The object whose memory the new one shares, if any.
  cl_mem parent() const { return image_desc ? image_desc->buffer : buffer; }
};

/// Builds or compiles a program.
struct Build : Call {
  cl_program program = nullptr;
  cl_uint num_devices = 0;
  const cl_device_id* device_list = nullptr;
  const char* options = nullptr;
  Notify<cl_program> pfn_notify = nullptr;
  void* user_data = nullptr;
};

struct FindExtension : Returns<void*> {
  const char* func_name = nullptr;
};

/// Any clGet...Info.
struct Query : Call {
  cl_uint what = 0;
  size_t room = 0;
  void* value = nullptr;
  size_t* size_out = nullptr;

  bool has_answer() const { return status == CL_SUCCESS && value; }
  template <typename Answer>
  Answer& answer() const {
    return *static_cast<Answer*>(value);
  }
  /// Answers in place of the runtime.
  void answer_with(const void* bytes, size_t size) {
    status = value && room < size ? CL_INVALID_VALUE : CL_SUCCESS;
    if (status != CL_SUCCESS) return;
    if (value && size > 0) std::memcpy(value, bytes, size);
    if (size_out) *size_out = size;
  }
};

/// Any clEnqueue function.
struct Enqueue : Call {
  cl_command_queue queue = nullptr;
  cl_bool blocking = CL_FALSE;
  cl_uint wait_count = 0;
  const cl_event* waits = nullptr;
  cl_event* event = nullptr;
};

/// Maps a buffer or an image.
struct Map : Enqueue {
  cl_mem object = nullptr;
  cl_map_flags flags = 0;
  void* result = nullptr;
};

/// Launches a cl_kernel. The defaults are those of clEnqueueTask.
struct Launch : Enqueue {
  static constexpr size_t one_item = 1;

  cl_kernel kernel = nullptr;
  cl_uint dimensions = 1;
  const size_t* offset = nullptr;
  const size_t* global = &one_item;
  const size_t* local = &one_item;
};

/// For a hook on several functions that are no family: `void before(const OneOf<A, B> auto&)`.
template <typename Function, typename... Functions>
concept OneOf = (std::same_as<Function, Functions> || ...);

}  // namespace cltour::intercept
