#include "hooks.hpp"

#include "commands.hpp"
#include "failures.hpp"
#include "oclgrind_faults.hpp"
#include "tools/intercept/inside/tracking.hpp"

namespace cltour::check {

// ReleasedObjects must see the references as they were before the call. Builds is last, since it
// runs the program's callback.
using AllHooks = HookSets<ReleasedObjects, Tracking, Failures, MemoryObjects, Kernels, Ordering,
                          Commands, Extensions, OclgrindFaults, Builds>;

}  // namespace cltour::check

using ToolHooks = cltour::check::AllHooks;

#include "tools/intercept/inside/entry_points.hpp"
