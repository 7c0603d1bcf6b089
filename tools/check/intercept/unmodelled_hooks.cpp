// What the model does not cover. These commands still pass order on, and the summary names them.
#include <string_view>

#include "enqueue.hpp"

using namespace cltour::check;

namespace {

constexpr const char* svm = "shared virtual memory (SVM)";
constexpr const char* opengl = "objects shared with OpenGL";
constexpr const char* egl = "objects shared with EGL";

using FreeSvm = void(CL_CALLBACK*)(cl_command_queue, cl_uint, void**, void*);

// The type of object that an extension's function makes, going by its name.
std::optional<Type> type_made_by(std::string_view name) {
  const auto has = [&](const char* part) { return name.find(part) != std::string_view::npos; };
  if (has("clEnqueue") || has("clCreateEvent")) return Type::event;
  if (has("clCreateCommandQueue")) return Type::queue;
  if (has("clCreateProgram")) return Type::program;
  if (has("clCreateSampler")) return Type::sampler;
  if (has("clCreateBuffer") || has("clCreateImage") || has("clCreateFrom") || has("clImport"))
    return Type::memory;
  return std::nullopt;
}

void* note_extension(const char* name, void* function) {
  if (!function || std::string_view(name).starts_with("clIcd") ||
      std::string_view(name).starts_with("clGet"))
    return function;
  with_checker([&](Checker& checker) {
    checker.journal.not_modelled(std::string("calls to the extension function ") + name);
    if (const std::optional<Type> type = type_made_by(name)) checker.objects.expect_unseen(*type);
    if (!checker.sees_all_commands()) checker.transfers.give_up();
  });
  return function;
}

// A memory object that we know only by its handle.
cl_mem adopt_unmodelled(const char* what, Call& call, cl_mem handle, cl_int* status) {
  if (handle) not_modelled(what);
  return call.made(handle, status, [](cl_int failure) {
    return absent_feature_if(failure == CL_INVALID_OPERATION);
  });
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
  with_checker([](Checker& checker) {
    checker.journal.not_modelled(svm);
    checker.transfers.give_up();
  });
  return REAL(clSVMAlloc, context, flags, size, alignment);
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void* pointer) {
  const cl_int status =
      Call(__func__, {kernel}).returned(REAL(clSetKernelArgSVMPointer, kernel, index, pointer));
  with_checker([&](Checker& checker) {
    checker.journal.not_modelled(svm);
    Argument* argument = checker.find_argument(kernel, index);
    if (status != CL_SUCCESS || !argument) return;
    argument->clear();
    argument->is_set = true;
  });
  return status;
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info what, size_t size,
                           const void* value) {
  return Call(__func__, {kernel}).returned(REAL(clSetKernelExecInfo, kernel, what, size, value));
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

cl_mem clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint packet_size, cl_uint packets,
                    const cl_pipe_properties* properties, cl_int* status) {
  Call call(__func__, {context});
  return adopt_unmodelled(
      "pipes", call,
      REAL(clCreatePipe, context, flags, packet_size, packets, properties, &call.status), status);
}

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint buffer,
                            cl_int* status) {
  Call call(__func__, {context});
  return adopt_unmodelled(opengl, call,
                          REAL(clCreateFromGLBuffer, context, flags, buffer, &call.status), status);
}

cl_mem clCreateFromGLRenderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint buffer,
                                  cl_int* status) {
  Call call(__func__, {context});
  return adopt_unmodelled(
      opengl, call, REAL(clCreateFromGLRenderbuffer, context, flags, buffer, &call.status), status);
}

cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags flags, cl_GLenum target,
                             cl_GLint level, cl_GLuint texture, cl_int* status) {
  Call call(__func__, {context});
  return adopt_unmodelled(
      opengl, call,
      REAL(clCreateFromGLTexture, context, flags, target, level, texture, &call.status), status);
}

cl_mem clCreateFromGLTexture2D(cl_context context, cl_mem_flags flags, cl_GLenum target,
                               cl_GLint level, cl_GLuint texture, cl_int* status) {
  Call call(__func__, {context});
  return adopt_unmodelled(
      opengl, call,
      REAL(clCreateFromGLTexture2D, context, flags, target, level, texture, &call.status), status);
}

cl_mem clCreateFromGLTexture3D(cl_context context, cl_mem_flags flags, cl_GLenum target,
                               cl_GLint level, cl_GLuint texture, cl_int* status) {
  Call call(__func__, {context});
  return adopt_unmodelled(
      opengl, call,
      REAL(clCreateFromGLTexture3D, context, flags, target, level, texture, &call.status), status);
}

cl_mem clCreateFromEGLImageKHR(cl_context context, CLeglDisplayKHR display, CLeglImageKHR image,
                               cl_mem_flags flags, const cl_egl_image_properties_khr* properties,
                               cl_int* status) {
  Call call(__func__, {context});
  return adopt_unmodelled(
      egl, call,
      REAL(clCreateFromEGLImageKHR, context, display, image, flags, properties, &call.status),
      status);
}

cl_int clEnqueueAcquireEGLObjectsKHR(cl_command_queue queue, cl_uint objects, const cl_mem* list,
                                     cl_uint count, const cl_event* waits, cl_event* event) {
  return enqueue_unmodelled(
      egl, {__func__, queue, count, waits, event},
      PASS_ON(clEnqueueAcquireEGLObjectsKHR, queue, objects, list, count, waits, event));
}

cl_int clEnqueueReleaseEGLObjectsKHR(cl_command_queue queue, cl_uint objects, const cl_mem* list,
                                     cl_uint count, const cl_event* waits, cl_event* event) {
  return enqueue_unmodelled(
      egl, {__func__, queue, count, waits, event},
      PASS_ON(clEnqueueReleaseEGLObjectsKHR, queue, objects, list, count, waits, event));
}

cl_event clCreateEventFromGLsyncKHR(cl_context context, cl_GLsync sync, cl_int* status) {
  Call call(__func__, {context});
  return call.made(REAL(clCreateEventFromGLsyncKHR, context, sync, &call.status), status);
}

cl_event clCreateEventFromEGLSyncKHR(cl_context context, CLeglSyncKHR sync, CLeglDisplayKHR display,
                                     cl_int* status) {
  Call call(__func__, {context});
  return call.made(REAL(clCreateEventFromEGLSyncKHR, context, sync, display, &call.status), status);
}
