// The return addresses that lead to a call.
#include <unwind.h>

#include <algorithm>

#include "checker.hpp"

namespace cltour::check {
namespace {

// The linker marks where this library starts and where its code ends.
extern "C" __attribute__((visibility("hidden"))) const char __ehdr_start[], __etext[];

// Unwinding costs more than a tiny command does. So each walk notes where on the stack it found the
// return addresses. If the same places hold the same addresses next time, the stack is the same.
struct Walk {
  const void* start;
  std::array<std::pair<const _Unwind_Ptr*, _Unwind_Ptr>, 12> found;
  std::size_t depth;
  decltype(Site::frames) frames;
  std::size_t frames_used;

  bool still_holds() const {
    return std::all_of(found.begin(), found.begin() + depth,
                       [](const auto& one) { return *one.first == one.second; });
  }
};

_Unwind_Reason_Code add_frame(_Unwind_Context* frame, void* data) {
  Walk& walk = *static_cast<Walk*>(data);
  const _Unwind_Ptr address = _Unwind_GetIP(frame);
  // x86 keeps a return address just below its caller's frame.
  const auto* place = reinterpret_cast<const _Unwind_Ptr*>(_Unwind_GetCFA(frame)) - 1;
  if (address == 0) return _URC_END_OF_STACK;
  if (place > walk.start) walk.found[walk.depth++] = {place, address};

  const bool ours = address >= reinterpret_cast<_Unwind_Ptr>(__ehdr_start) &&
                    address < reinterpret_cast<_Unwind_Ptr>(__etext);
  if (!ours) walk.frames[walk.frames_used++] = reinterpret_cast<void*>(address);
  return walk.frames_used < walk.frames.size() && walk.depth < walk.found.size()
             ? _URC_NO_REASON
             : _URC_END_OF_STACK;
}

}  // namespace

__attribute__((noinline)) Site site_of(std::string_view call) {
  thread_local std::array<Walk, 32> recent{};
  thread_local std::size_t oldest = 0;
  const void* start = __builtin_frame_address(0);
  for (const Walk& walk : recent) {
    if (walk.start == start && walk.depth > 0 && walk.still_holds()) return {call, {}, walk.frames};
  }
  Walk& walk = recent[oldest++ % recent.size()] = {start};
  _Unwind_Backtrace(add_frame, &walk);
  return {call, {}, walk.frames};
}

}  // namespace cltour::check
