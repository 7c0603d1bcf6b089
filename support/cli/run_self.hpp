// A command that starts itself again: for code that may crash, or to meet a driver afresh.
#pragma once

#include <string>
#include <vector>

#include "support/cli/command_line.hpp"
#include "support/os/process.hpp"
#include "support/report/json.hpp"

namespace cltour {

struct ChildRun : ProcessResult {
  /// What it printed for --json. Empty if it did not get that far.
  Json report = Json::object();
};

/// Runs this command with the arguments and --json, on the device and kernels of `common`. If the
/// child reports an Error, this throws it. A `wrapper`, such as oclgrind, goes before the command.
ChildRun run_self(const CommonOptions& common, const std::vector<std::string>& arguments,
                  const ProcessOptions& options = {}, const std::vector<std::string>& wrapper = {});

}  // namespace cltour
