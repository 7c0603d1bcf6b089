#include "oclgrind_faults.hpp"

#include <cstdlib>
#include <thread>

namespace cltour::check {
namespace {

bool is_on_oclgrind() {
  static const bool has_log = std::getenv("OCLGRIND_LOG") != nullptr;
  return has_log;
}

std::mutex oclgrind_turn;
std::atomic<int> calling_threads;

// Oclgrind is not thread-safe, and it has working memory only for threads that have made a context.
void take_turns(bool enters) {
  if (!enters) return oclgrind_turn.unlock();
  oclgrind_turn.lock();
  thread_local bool is_known = false, has_context = false;
  if (!std::exchange(is_known, true)) ++calling_threads;
  if (calling_threads > 1 && !std::exchange(has_context, true))
    REAL(clCreateContextFromType, nullptr, CL_DEVICE_TYPE_ALL, nullptr, nullptr, nullptr);
}

__attribute__((constructor)) void make_threads_take_turns() {
  if (is_on_oclgrind()) on_crossing = take_turns;
}

bool is_held(const Frontier& commands) {
  if (!is_on_oclgrind() || running_callback) return false;
  return with_checker([&](Checker& /*checker*/) {
    return statuses_on_their_way > 0 ||
           std::ranges::any_of(commands.events, [](auto& event) { return !event->judged; });
  });
}

std::vector<cl_command_queue> postponed_flushes;  // Under the checker's lock.

// The whole buffers behind the kernel's arguments, if the host has written any part of them.
std::set<cl_mem> written_by_host(Checker& checker, cl_kernel kernel) {
  std::set<cl_mem> buffers;
  for (cl_uint i = 0; const Argument* argument = checker.find_argument(kernel, i); ++i) {
    if (!argument->memory || argument->memory->memory.is_image) continue;
    const Object* object = checker.objects.find(kernel)->arguments[i].object.get();
    if (!object || object->released_at) continue;
    const MemoryObject& whole = argument->memory->whole();
    if (!whole.is_written_by_host) continue;
    buffers.insert(whole.handle);
    if (whole.storage->unwritten.first_in({whole.memory.base, whole.memory.size}))
      checker.journal.not_checked("unset values in the unwritten part of " + name_of(whole.memory));
  }
  return buffers;
}

}  // namespace

// Oclgrind corrupts the heap when a static object's destructor calls it, as those of CLHPP's
// defaults do: it has a thread-local object, and those end just before static ones.
// Nearly every program starts with this call, on its main thread.
void OclgrindFaults::before(const GetPlatformIDs& /*call*/) {
  struct ThreadEnd {
    ~ThreadEnd() { too_late_to_release = true; }
  };
  if (!is_on_oclgrind()) return;
  thread_local const ThreadEnd thread_end;
}

// The end of a context takes the working memory of whichever thread releases it.
void OclgrindFaults::around(ReleaseContext& call, const PassOn& pass_on) {
  if (!call.object || calling_threads <= 1) pass_on();
}

void await_user_events(const Frontier& commands) {
  while (is_held(commands)) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

bool postpone_flush(cl_command_queue queue, const Frontier& commands) {
  if (!is_held(commands)) return false;
  REAL(clRetainCommandQueue, queue);
  with_checker([&](Checker& /*checker*/) { postponed_flushes.push_back(queue); });
  if (!is_held(commands)) retry_flushes();  // Another thread has just set the event.
  return true;
}

void retry_flushes() {
  std::vector<std::pair<cl_command_queue, Frontier>> flushes;
  with_checker([&](Checker& checker) {
    for (cl_command_queue queue : std::exchange(postponed_flushes, {}))
      flushes.emplace_back(queue, checker.queues.at(queue)->everything);
  });
  for (const auto& [queue, commands] : flushes) {
    if (!postpone_flush(queue, commands)) REAL(clFlush, queue);
    REAL(clReleaseCommandQueue, queue);
  }
}

// A copy replaces the record by one of its own size, and a launch replaces an empty record.
void mark_as_unset(cl_context context, cl_mem buffer) {
  if (!is_on_oclgrind()) return;
  cl_command_queue queue =
      REAL(clCreateCommandQueue, context, devices_of(context).at(0), 0, nullptr);
  cl_mem spare = REAL(clCreateBuffer, context, CL_MEM_READ_WRITE, 1, nullptr, nullptr);
  REAL(clEnqueueCopyBuffer, queue, spare, buffer, 0, 0, 0, 0, nullptr, nullptr);
  REAL(clFinish, queue);
  REAL(clReleaseMemObject, spare);
  REAL(clReleaseCommandQueue, queue);
}

// Oclgrind takes the host's data as unset unless it came by one write of a whole buffer. So before
// a launch, each buffer that the host has written is copied away and back.
void OclgrindFaults::around(Launch& call, const PassOn& pass_on) {
  if (!is_on_oclgrind()) return pass_on();
  cl_event last_copy = nullptr;
  const auto copy = [&](cl_mem from, cl_mem to, size_t size) {
    cl_event event = nullptr;
    if (REAL(clEnqueueCopyBuffer, call.queue, from, to, 0, 0, size, call.wait_count, call.waits,
             &event) != CL_SUCCESS)
      return;
    if (last_copy) REAL(clReleaseEvent, last_copy);
    last_copy = event;
    call.wait_count = 1;
    call.waits = &last_copy;
  };
  const std::set<cl_mem> buffers =
      with_checker([&](Checker& checker) { return written_by_host(checker, call.kernel); });
  for (cl_mem buffer : buffers) {
    const size_t size = INFO(clGetMemObjectInfo, size_t, buffer, CL_MEM_SIZE);
    cl_context context = INFO(clGetMemObjectInfo, cl_context, buffer, CL_MEM_CONTEXT);
    cl_mem spare = REAL(clCreateBuffer, context, CL_MEM_READ_WRITE, size, nullptr, nullptr);
    if (!spare) continue;
    copy(buffer, spare, size);
    copy(spare, buffer, size);
    REAL(clReleaseMemObject, spare);
  }
  pass_on();
  if (last_copy) REAL(clReleaseEvent, last_copy);
}

}  // namespace cltour::check
