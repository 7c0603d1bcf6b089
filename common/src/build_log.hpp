// Step 4 of building a program: the runtime's log, mapped back to the author's files.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cltour/program.hpp"
#include "includes.hpp"

namespace cltour {

struct MappedLog {
  std::string text;
  std::vector<Diagnostic> diagnostics;
};

/// Lines in no form that we know pass through, so nothing that the runtime said is lost.
MappedLog map_build_log(std::string_view raw_log, const ExpandedSource& source);

}  // namespace cltour
