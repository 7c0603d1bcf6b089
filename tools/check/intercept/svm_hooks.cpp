// Shared virtual memory. Its bytes are not followed, since kernels reach them through any pointer.
// Its commands pass order on, and the plain host memory that they use is checked.
#include "enqueue.hpp"

using namespace cltour::check;

namespace {

constexpr const char* svm = "shared virtual memory (SVM)";

using FreeSvm = void(CL_CALLBACK*)(cl_command_queue, cl_uint, void**, void*);

std::uintptr_t address_of(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

void on_svm(Recorder& uses) {
  uses.checker.journal.not_checked(svm);
}

}  // namespace

void* clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  const Call call(__func__, {context});
  void* pointer = REAL(clSVMAlloc, context, flags, size, alignment);
  with_checker([&](Checker& checker) {
    if (!pointer) return;
    checker.journal.not_checked(svm);
    checker.transfers.share({address_of(pointer), size});
  });
  return pointer;
}

void clSVMFree(cl_context context, void* pointer) {
  const Call call(__func__);
  with_checker([&](Checker& checker) {
    checker.transfers.before_free(checker.transfers.unshare(address_of(pointer)),
                                  call.site(checker));
  });
  REAL(clSVMFree, context, pointer);
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void* pointer) {
  const cl_int status =
      Call(__func__, {kernel}).returned(REAL(clSetKernelArgSVMPointer, kernel, index, pointer));
  with_checker([&](Checker& checker) {
    checker.journal.not_checked(svm);
    if (status == CL_SUCCESS) checker.set_pointer_argument(kernel, index, address_of(pointer));
  });
  return status;
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info what, size_t size,
                           const void* value) {
  return Call(__func__, {kernel}).returned(REAL(clSetKernelExecInfo, kernel, what, size, value));
}

cl_int clEnqueueSVMFree(cl_command_queue queue, cl_uint pointers, void** list, FreeSvm callback,
                        void* data, cl_uint count, const cl_event* waits, cl_event* event) {
  return enqueue(
      {__func__, queue, count, waits, event, CL_FALSE, Role::migrate},
      [&](Recorder& uses) {
        Transfers& transfers = uses.checker.transfers;
        for (cl_uint i = 0; list && i < pointers; ++i)
          transfers.before_free(transfers.unshare(address_of(list[i])), nullptr);
      },
      PASS_ON(clEnqueueSVMFree, queue, pointers, list, callback, data, count, waits, event));
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void* to, const void* from,
                          size_t size, cl_uint count, const cl_event* waits, cl_event* event) {
  return enqueue(
      {__func__, queue, count, waits, event, blocking},
      [&](Recorder& uses) {
        on_svm(uses);
        const Transfers& transfers = uses.checker.transfers;
        if (!transfers.is_shared({address_of(from), size})) uses.host(from, Mode::read, {0, size});
        if (!transfers.is_shared({address_of(to), size})) uses.host(to, Mode::write, {0, size});
      },
      PASS_ON(clEnqueueSVMMemcpy, queue, blocking, to, from, size, count, waits, event));
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void* pointer, const void* pattern,
                           size_t pattern_size, size_t size, cl_uint count, const cl_event* waits,
                           cl_event* event) {
  return enqueue(
      {__func__, queue, count, waits, event},
      [&](Recorder& uses) {
        on_svm(uses);
        if (!uses.checker.transfers.is_shared({address_of(pointer), size}))
          uses.host(pointer, Mode::write, {0, size});
      },
      PASS_ON(clEnqueueSVMMemFill, queue, pointer, pattern, pattern_size, size, count, waits,
              event));
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void* pointer,
                       size_t size, cl_uint count, const cl_event* waits, cl_event* event) {
  return enqueue(
      {__func__, queue, count, waits, event, blocking, Role::map}, on_svm,
      PASS_ON(clEnqueueSVMMap, queue, blocking, flags, pointer, size, count, waits, event));
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void* pointer, cl_uint count,
                         const cl_event* waits, cl_event* event) {
  return enqueue({__func__, queue, count, waits, event, CL_FALSE, Role::unmap}, on_svm,
                 PASS_ON(clEnqueueSVMUnmap, queue, pointer, count, waits, event));
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint pointers, const void** list,
                              const size_t* sizes, cl_mem_migration_flags flags, cl_uint count,
                              const cl_event* waits, cl_event* event) {
  return enqueue(
      {__func__, queue, count, waits, event, CL_FALSE, Role::migrate}, on_svm,
      PASS_ON(clEnqueueSVMMigrateMem, queue, pointers, list, sizes, flags, count, waits, event));
}
