// A missing link is a race, which most runs win. To lose it every time, each of these holds the
// earlier command behind a user event, the gate, until the later one has had time to overtake it.
#include "mistakes.hpp"

#include "support/verify/overtake.hpp"

namespace {

void finish_chain(Job& job, const HostWork& meanwhile) {
  job.queue.enqueueBarrierWithWaitList();
  meanwhile();
  read_back(job, CL_TRUE);
}

}  // namespace

void without_upload_wait(Job& job, const HostWork& meanwhile) {
  const cl::UserEvent gate(job.queue.getInfo<CL_QUEUE_CONTEXT>());
  upload(job, {gate});
  add(job);  // Missing: a wait for the uploads.
  cltour::let_overtake(job.added, gate);
  multiply(job, {job.added});
  finish_chain(job, meanwhile);
}

void without_kernel_event(Job& job, const HostWork& meanwhile) {
  const cl::UserEvent gate(job.queue.getInfo<CL_QUEUE_CONTEXT>());
  upload(job);
  job.queue.enqueueBarrierWithWaitList(&job.uploads);
  add(job, {gate});
  multiply(job);  // Missing: the add's event.
  cltour::let_overtake(job.multiplied, gate);
  finish_chain(job, meanwhile);
}

void without_barrier(Job& job, const HostWork& meanwhile) {
  const cl::UserEvent gate(job.queue.getInfo<CL_QUEUE_CONTEXT>());
  upload(job);
  job.queue.enqueueBarrierWithWaitList(&job.uploads);
  add(job);
  multiply(job, {job.added, gate});
  // Missing: the barrier. The read must not block, or the host could never open the gate.
  read_back(job, CL_FALSE);
  cltour::let_overtake(job.read, gate);
  meanwhile();
  job.queue.finish();
}
