// What a sample says after a mistake that it made on request.
#pragma once

#include <string_view>

#include "support/report/report.hpp"

namespace cltour {

enum class MistakeKind { race_in_kernel, other };

/// Says what is wrong with the code and, if the result was right anyway, that this proves nothing.
inline void explain_mistake(const Report& report, std::string_view explanation, MistakeKind kind,
                            const Verdict& verdict) {
  report.say("");
  report.say_wrapped(explanation);
  if (!verdict.correct) return;
  report.say_wrapped(fmt::format(
      "This run got the right answer anyway. The code is wrong all the same{}.",
      kind == MistakeKind::race_in_kernel ? ": run it under oclgrind --data-races to see the race"
                                          : ""));
}

}  // namespace cltour
