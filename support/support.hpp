// What nearly every command uses. It is precompiled.
#pragma once

#include <CL/opencl.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "cltour/files.hpp"
#include "cltour/profiling.hpp"
#include "cltour/program.hpp"
#include "support/cli/command_line.hpp"
#include "support/cli/file_guard.hpp"
#include "support/cli/sizes.hpp"
#include "support/draw/svg.hpp"
#include "support/draw/timeline.hpp"
#include "support/os/median.hpp"
#include "support/os/output.hpp"
#include "support/os/stopwatch.hpp"
#include "support/os/system.hpp"
#include "support/os/temporary.hpp"
#include "support/report/console.hpp"
#include "support/report/report.hpp"
#include "support/report/text.hpp"
#include "support/verify/verify.hpp"
