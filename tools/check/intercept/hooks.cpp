#include "hooks.hpp"

#include "commands.hpp"
#include "failures.hpp"
#include "oclgrind_faults.hpp"
#include "tools/intercept/inside/tracking.hpp"

using namespace cltour::check;

// ReleasedObjects must see the references as they were before the call. Builds is last, since it
// runs the program's callback.
using ToolHooks =
    HookSets<ReleasedObjects, Tracking, Failures, MemoryObjects, Sources, Kernels, Ordering,
             Portability, Doubles, Commands, TwinLaunches, Extensions, OclgrindFaults, Builds>;

#include "tools/intercept/inside/entry_points.hpp"
