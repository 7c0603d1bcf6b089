// What nearly every sample includes.
#pragma once

#include <CL/opencl.hpp>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "cltour/profiling.hpp"
#include "cltour/program.hpp"
#include "common/src/text.hpp"
#include "support/command_line.hpp"
#include "support/console.hpp"
#include "support/outcome.hpp"
#include "support/sizes.hpp"
#include "support/stopwatch.hpp"
#include "support/system.hpp"
#include "support/verify.hpp"
