// The two ways to get CL_PROFILING_INFO_NOT_AVAILABLE.
#include "profiling.hpp"

namespace {

std::string ask_for_times(const cl::Event& event) {
  try {
    cltour::event_times(event);
    return "this runtime gave timestamps all the same; others refuse";
  } catch (const cltour::Error& error) {
    return error.what();
  }
}

}  // namespace

std::vector<std::string> provoke_errors(const cl::CommandQueue& queue) {
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  const cl::Buffer buffer(context, CL_MEM_READ_WRITE, sizeof(float));

  const cl::CommandQueue plain_queue(context, queue.getInfo<CL_QUEUE_DEVICE>());
  cl::Event unprofiled;
  plain_queue.enqueueFillBuffer(buffer, 0.0F, 0, sizeof(float), nullptr, &unprofiled);
  unprofiled.wait();

  // A user event holds this command back, so it is sure to be unfinished when we ask.
  cl::UserEvent gate(context);
  const std::vector<cl::Event> after_gate = {gate};
  cl::Event unfinished;
  queue.enqueueFillBuffer(buffer, 0.0F, 0, sizeof(float), &after_gate, &unfinished);
  std::vector<std::string> errors = {ask_for_times(unprofiled), ask_for_times(unfinished)};
  gate.setStatus(CL_COMPLETE);
  queue.finish();
  return errors;
}
