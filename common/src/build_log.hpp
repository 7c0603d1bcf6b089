// The runtime's log, mapped back to the author's files.
#pragma once

#include "cltour/program.hpp"
#include "source.hpp"

namespace cltour {

/// Turns on the usual warnings, which PoCL has no option for. Not every log honours the #line.
constexpr std::string_view warnings_prelude =
    "#pragma clang diagnostic warning \"-Wall\"\n#line 1 \"<text>\"\n";
/// PoCL 5 reads the text twice, and would find fault with its own headers the second time.
constexpr std::string_view warnings_coda = "\n#pragma clang diagnostic ignored \"-Wcomment\"\n";

/// Fills in the log and the diagnostics from the raw log. Lines in no form that we know pass
/// through, so nothing that the runtime said is lost.
void map_build_log(const Source& source, bool has_prelude, Build& build);

}  // namespace cltour
