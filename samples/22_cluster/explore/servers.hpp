// PoCL's servers, started on this machine to stand in for others.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

#include "cltour/errors.hpp"
#include "support/report/report.hpp"

/// Reports the error and ends the process, from any thread, whatever the others are stuck in.
[[noreturn]] void abandon(cltour::Report& report, const cltour::Error& error);
/// The same for the exception that is being handled. Only the first thread to call either reports.
[[noreturn]] void abandon(cltour::Report& report);

/// From now on, a crash ends in an error that says what may have caused it.
void explain_crashes(const cltour::Report& report);

/// Starts the servers, and sets the variables with which PoCL lists their devices after a local
/// one. Call it on the main thread, before OpenCL. A server that ends makes the program fail at
/// once, and however the program ends, the servers end with it.
std::vector<pid_t> start_servers(cltour::Report& report, const std::filesystem::path& pocld,
                                 std::size_t count);

/// Returns when this one of them listens, which may be never: have a Watchdog.
void await_server(std::size_t index);
