#include "hooks.hpp"

#include "tools/intercept/inside/tracking.hpp"

using ToolHooks = cltour::intercept::HookSets<cltour::trace::CallLog, cltour::intercept::Tracking,
                                              cltour::trace::Capture, cltour::trace::Timing>;

#include "tools/intercept/inside/entry_points.hpp"
