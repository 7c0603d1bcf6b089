// What the model does not cover. These commands still pass order on, and the summary names them.
#include <string_view>

#include "enqueue.hpp"

using namespace cltour::check;

namespace {

constexpr const char* svm = "shared virtual memory (SVM)";
constexpr const char* opengl = "objects shared with OpenGL";

using FreeSvm = void(CL_CALLBACK*)(cl_command_queue, cl_uint, void**, void*);

void* note_extension(const char* name, void* function) {
  const bool of_loader = function && (std::string_view(name).starts_with("clIcd") ||
                                      std::string_view(name).starts_with("clGet"));
  if (function && !of_loader) not_modelled(std::string("calls to the extension function ") + name);
  return function;
}

cl_int enqueue_unmodelled(const char* what, const Enqueue& call,
                          const std::function<cl_int()>& pass_on) {
  not_modelled(what);
  return enqueue(call, nothing, pass_on);
}

}  // namespace

void* clGetExtensionFunctionAddress(const char* name) {
  return note_extension(name, REAL(clGetExtensionFunctionAddress, name));
}

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* name) {
  return note_extension(name, REAL(clGetExtensionFunctionAddressForPlatform, platform, name));
}

void* clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  not_modelled(svm);
  return REAL(clSVMAlloc, context, flags, size, alignment);
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void* pointer) {
  const cl_int status = REAL(clSetKernelArgSVMPointer, kernel, index, pointer);
  with_checker([&](Checker& checker) {
    checker.journal.not_modelled(svm);
    auto& arguments = checker.kernels[kernel].arguments;
    if (status == CL_SUCCESS && index < arguments.size()) arguments[index].access.reset();
  });
  return status;
}

cl_int clEnqueueSVMFree(cl_command_queue queue, cl_uint pointers, void** list, FreeSvm callback,
                        void* data, cl_uint count, const cl_event* waits, cl_event* event) {
  return enqueue_unmodelled(
      svm, {__func__, queue, count, waits, event},
      PASS_ON(clEnqueueSVMFree, queue, pointers, list, callback, data, count, waits, event));
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void* to, const void* from,
                          size_t size, cl_uint count, const cl_event* waits, cl_event* event) {
  return enqueue_unmodelled(
      svm, {__func__, queue, count, waits, event, blocking},
      PASS_ON(clEnqueueSVMMemcpy, queue, blocking, to, from, size, count, waits, event));
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void* pointer, const void* pattern,
                           size_t pattern_size, size_t size, cl_uint count, const cl_event* waits,
                           cl_event* event) {
  return enqueue_unmodelled(svm, {__func__, queue, count, waits, event},
                            PASS_ON(clEnqueueSVMMemFill, queue, pointer, pattern, pattern_size,
                                    size, count, waits, event));
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void* pointer,
                       size_t size, cl_uint count, const cl_event* waits, cl_event* event) {
  return enqueue_unmodelled(
      svm, {__func__, queue, count, waits, event, blocking},
      PASS_ON(clEnqueueSVMMap, queue, blocking, flags, pointer, size, count, waits, event));
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void* pointer, cl_uint count,
                         const cl_event* waits, cl_event* event) {
  return enqueue_unmodelled(svm, {__func__, queue, count, waits, event},
                            PASS_ON(clEnqueueSVMUnmap, queue, pointer, count, waits, event));
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint pointers, const void** list,
                              const size_t* sizes, cl_mem_migration_flags flags, cl_uint count,
                              const cl_event* waits, cl_event* event) {
  return enqueue_unmodelled(
      svm, {__func__, queue, count, waits, event},
      PASS_ON(clEnqueueSVMMigrateMem, queue, pointers, list, sizes, flags, count, waits, event));
}

cl_int clEnqueueAcquireGLObjects(cl_command_queue queue, cl_uint objects, const cl_mem* list,
                                 cl_uint count, const cl_event* waits, cl_event* event) {
  return enqueue_unmodelled(
      opengl, {__func__, queue, count, waits, event},
      PASS_ON(clEnqueueAcquireGLObjects, queue, objects, list, count, waits, event));
}

cl_int clEnqueueReleaseGLObjects(cl_command_queue queue, cl_uint objects, const cl_mem* list,
                                 cl_uint count, const cl_event* waits, cl_event* event) {
  return enqueue_unmodelled(
      opengl, {__func__, queue, count, waits, event},
      PASS_ON(clEnqueueReleaseGLObjects, queue, objects, list, count, waits, event));
}
