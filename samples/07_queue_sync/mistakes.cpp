// A missing link is a race, which most runs win. To lose it every time, each of these holds the
// earlier command behind a user event, the gate, until the later one has had time to overtake it.
#include "commands.hpp"
#include "support/overtake.hpp"

namespace {

void finish_chain(const cl::CommandQueue& queue, Job& job) {
  queue.enqueueBarrierWithWaitList();
  job.work_on_host();
  read_back(queue, job, CL_TRUE);
}

}  // namespace

void without_upload_wait(const cl::CommandQueue& queue, Job& job) {
  cl::UserEvent gate(queue.getInfo<CL_QUEUE_CONTEXT>());
  upload(queue, job, {gate});
  add(queue, job);  // Missing: a wait for the uploads.
  cltour::let_overtake(job.added, gate);
  multiply(queue, job, {job.added});
  finish_chain(queue, job);
}

void without_kernel_event(const cl::CommandQueue& queue, Job& job) {
  cl::UserEvent gate(queue.getInfo<CL_QUEUE_CONTEXT>());
  upload(queue, job);
  queue.enqueueBarrierWithWaitList(&job.uploads);
  add(queue, job, {gate});
  multiply(queue, job);  // Missing: the add's event.
  cltour::let_overtake(job.multiplied, gate);
  finish_chain(queue, job);
}

void without_barrier(const cl::CommandQueue& queue, Job& job) {
  cl::UserEvent gate(queue.getInfo<CL_QUEUE_CONTEXT>());
  upload(queue, job);
  queue.enqueueBarrierWithWaitList(&job.uploads);
  add(queue, job);
  multiply(queue, job, {job.added, gate});
  // Missing: the barrier. The read must not block, or the host could never open the gate.
  read_back(queue, job, CL_FALSE);
  cltour::let_overtake(job.read, gate);
  job.work_on_host();
  queue.finish();
}
