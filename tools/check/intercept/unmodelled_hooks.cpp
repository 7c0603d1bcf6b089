// What the model does not cover. These commands still pass order on, and the summary names them.
#include "enqueue.hpp"

using namespace cltour::check;

namespace {

constexpr const char* opengl = "objects shared with OpenGL";
constexpr const char* egl = "objects shared with EGL";

// A memory object that we know only by its handle.
cl_mem adopt_unmodelled(const char* what, Call& call, cl_mem handle, cl_int* status) {
  if (handle) not_checked(what);
  return call.made(handle, status, [](cl_int failure) {
    return absent_feature_if(failure == CL_INVALID_OPERATION);
  });
}

cl_int enqueue_unmodelled(const char* what, Enqueue call, const std::function<cl_int()>& pass_on) {
  not_checked(what);
  call.role = Role::migrate;  // It only hands objects over.
  return enqueue(call, nothing, pass_on);
}

}  // namespace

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
