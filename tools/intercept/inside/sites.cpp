#include "sites.hpp"

#include <unwind.h>

#include <algorithm>

#include "python.hpp"

namespace cltour::intercept {
namespace {

// The linker marks where this library starts and where its code ends.
extern "C" __attribute__((visibility("hidden"))) const char __ehdr_start[], __etext[];

struct Unwinding {
  Sites::Walk& walk;
  Site site;
  std::size_t frames_used = 0;
};

bool still_holds(const Sites::Walk& walk) {
  return walk.depth > 0 && std::all_of(walk.found.begin(), walk.found.begin() + walk.depth,
                                       [](const auto& one) { return *one.first == one.second; });
}

_Unwind_Reason_Code add_frame(_Unwind_Context* frame, void* data) {
  auto& [walk, site, frames_used] = *static_cast<Unwinding*>(data);
  const std::uintptr_t address = _Unwind_GetIP(frame);
  // x86 keeps a return address just below its caller's frame.
  const auto* place = reinterpret_cast<const std::uintptr_t*>(_Unwind_GetCFA(frame)) - 1;
  if (address == 0) return _URC_END_OF_STACK;
  if (place > walk.start) walk.found[walk.depth++] = {place, address};

  const bool ours = address >= reinterpret_cast<std::uintptr_t>(__ehdr_start) &&
                    address < reinterpret_cast<std::uintptr_t>(__etext);
  if (!ours) site.frames[frames_used++] = reinterpret_cast<void*>(address);
  return frames_used < site.frames.size() && walk.depth < walk.found.size() ? _URC_NO_REASON
                                                                            : _URC_END_OF_STACK;
}

}  // namespace

__attribute__((noinline)) const Site* Sites::here(std::string_view call, std::string_view kernel) {
  const void* start = __builtin_frame_address(0);
  const std::string_view script = script_line[0] ? keep(script_line.data()) : std::string_view();
  auto& recent = recent_[reinterpret_cast<std::uintptr_t>(start) / 16 % recent_.size()];
  for (Walk& walk : recent) {
    if (walk.start != start || !still_holds(walk)) continue;
    // One line can launch many kernels.
    if (walk.site->call != call || walk.site->kernel.data() != kernel.data() ||
        walk.site->script.data() != script.data())
      walk.site = &*sites_.insert({call, kernel, script, walk.site->frames}).first;
    return walk.site;
  }
  std::shift_right(recent.begin(), recent.end(), 1);
  Unwinding unwinding{recent[0] = {start}, {call, kernel, script}};
  _Unwind_Backtrace(add_frame, &unwinding);
  return unwinding.walk.site = &*sites_.insert(unwinding.site).first;
}

}  // namespace cltour::intercept
