// Queues, and the calls that order their commands.
#include "enqueue.hpp"
#include "oclgrind_faults.hpp"

using namespace cltour::check;

namespace {

// Programs try for an out-of-order queue, and fall back on a plain one.
Cause unless_no_such_queue(cl_int status) {
  return absent_feature_if(status == CL_INVALID_QUEUE_PROPERTIES);
}

// Returns what the queue holds now. Another thread may add to it while this one waits.
Frontier note_flush(cl_command_queue handle) {
  Frontier everything;
  with_checker([&](Checker& checker) {
    const auto queue = checker.queues.find(handle);
    if (queue == checker.queues.end()) return;
    checker.model.flush(*queue->second);
    everything = queue->second->everything;
  });
  return everything;
}

}  // namespace

cl_command_queue cltour::check::adopt_queue(Call& call, cl_command_queue queue, cl_int* status,
                                            cl_context context) {
  if (!call.made(queue, status, unless_no_such_queue)) return queue;
  const auto properties = INFO(clGetCommandQueueInfo, cl_bitfield, queue, CL_QUEUE_PROPERTIES);
  const bool in_order = (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
  if (properties & CL_QUEUE_ON_DEVICE) not_checked("kernels that other kernels enqueue");
  with_checker([&](Checker& checker) {
    checker.queues[queue] = checker.model.add_queue(checker.context_number(context), in_order);
  });
  return queue;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int* status) {
  Call call(__func__, {context});
  return adopt_queue(call, REAL(clCreateCommandQueue, context, device, properties, &call.status),
                     status, context);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties* properties,
                                                    cl_int* status) {
  Call call(__func__, {context});
  return adopt_queue(
      call, REAL(clCreateCommandQueueWithProperties, context, device, properties, &call.status),
      status, context);
}

cl_int clFlush(cl_command_queue queue) {
  if (postpone_flush(queue, note_flush(queue))) return CL_SUCCESS;
  return Call(__func__, {queue}).returned(REAL(clFlush, queue));
}

cl_int clFinish(cl_command_queue queue) {
  const Frontier everything = note_flush(queue);
  await_user_events(everything);
  return note_wait(everything, Call(__func__, {queue}).returned(REAL(clFinish, queue)));
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint count, const cl_event* waits,
                                   cl_event* event) {
  return enqueue({__func__, queue, count, waits, event, CL_FALSE, Role::marker}, nothing,
                 PASS_ON(clEnqueueMarkerWithWaitList, queue, count, waits, event));
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint count, const cl_event* waits,
                                    cl_event* event) {
  return enqueue({__func__, queue, count, waits, event, CL_FALSE, Role::barrier}, nothing,
                 PASS_ON(clEnqueueBarrierWithWaitList, queue, count, waits, event));
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event* event) {
  return enqueue({__func__, queue, 0, nullptr, event, CL_FALSE, Role::marker}, nothing,
                 PASS_ON(clEnqueueMarker, queue, event));
}

cl_int clEnqueueBarrier(cl_command_queue queue) {
  return enqueue({__func__, queue, 0, nullptr, nullptr, CL_FALSE, Role::barrier}, nothing,
                 PASS_ON(clEnqueueBarrier, queue));
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event* waits) {
  return enqueue({__func__, queue, count, waits, nullptr, CL_FALSE, Role::barrier}, nothing,
                 PASS_ON(clEnqueueWaitForEvents, queue, count, waits));
}
