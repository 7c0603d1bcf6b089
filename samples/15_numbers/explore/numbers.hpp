#pragma once

#include "lesson.hpp"
#include "support/support.hpp"

/// Each of these shows its part of the report.
cltour::Verdict show_sums(cltour::Report& report, const cltour::CommonOptions& options,
                          const cl::CommandQueue& queue, std::size_t count);
cltour::Verdict show_atomic_sums(cltour::Report& report, const cltour::CommonOptions& options,
                                 const cl::CommandQueue& queue, std::size_t count);
