#pragma once

#include "support/support.hpp"

int run_draft(cltour::Report& report, const std::string& draft, const cl::Device& device,
              const cltour::CommonOptions& options);
