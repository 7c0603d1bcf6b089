// Under Python the return addresses lead only to the interpreter, so it is asked for the line.
#pragma once

#include <array>

namespace cltour::intercept {

/// "script.py:12" while this thread makes a call for a script, and otherwise nothing.
inline thread_local std::array<char, 512> script_line{};

/// Sets script_line. It takes Python's lock, so it must not be called under the process's.
void find_script_line();

}  // namespace cltour::intercept
