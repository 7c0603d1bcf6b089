#include "commands.hpp"

// Each command names what it needs, and nothing else is held back.
void with_events(const cl::CommandQueue& queue, Job& job) {
  upload(queue, job);
  add(queue, job, job.uploads);
  multiply(queue, job, {job.added});
  read_back(queue, job, CL_FALSE, {job.multiplied});
  queue.flush();
  job.work_on_host();
  job.read.wait();
}

// A marker is one event for "everything so far". It holds back only the commands that name it.
void with_marker(const cl::CommandQueue& queue, Job& job) {
  cl::Event uploaded, computed;
  upload(queue, job);
  queue.enqueueMarkerWithWaitList(nullptr, &uploaded);
  add(queue, job, {uploaded});
  multiply(queue, job, {job.added});
  queue.enqueueMarkerWithWaitList(nullptr, &computed);
  queue.flush();
  job.work_on_host();
  read_back(queue, job, CL_TRUE, {computed});
}

// The host does the waiting, and the device idles until the host has woken and enqueued more.
void with_host_wait(const cl::CommandQueue& queue, Job& job) {
  upload(queue, job);
  cl::WaitForEvents(job.uploads);
  add(queue, job);
  job.added.wait();
  multiply(queue, job);
  queue.flush();
  job.work_on_host();
  job.multiplied.wait();
  read_back(queue, job, CL_TRUE);
}

// The same with no events: each clFinish waits for all that is in the queue.
void with_finish(const cl::CommandQueue& queue, Job& job) {
  upload(queue, job);
  queue.finish();
  add(queue, job);
  queue.finish();
  multiply(queue, job);
  queue.flush();
  job.work_on_host();
  queue.finish();
  read_back(queue, job, CL_TRUE);
}

// An in-order queue needs none of this.
void with_in_order_queue(const cl::CommandQueue& queue, Job& job) {
  upload(queue, job);
  add(queue, job);
  multiply(queue, job);
  queue.flush();
  job.work_on_host();
  read_back(queue, job, CL_TRUE);
}
