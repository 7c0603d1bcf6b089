// No output may replace an input or another output. A command names its files here before it does
// any work; CommandLine does that for the options that it knows to be files.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cltour {

/// Outputs come first. `role` says where the name came from, such as "--svg".
/// Throws an Error if the file is another output too.
void declare_output(const std::string& role, const std::filesystem::path& file);
bool has_outputs();

/// Each of these throws an Error if an output is one of the files.
void protect_input(const std::string& role, const std::filesystem::path& file);
/// The file, and each header that it may include.
void protect_kernel(const std::filesystem::path& file, const std::string& build_options = {});
/// Every kernel in a copy of the tour's kernels folder.
void protect_kernel_folder(const std::filesystem::path& folder);
/// The program, and each file or program that its arguments name.
void protect_command(const std::vector<std::string>& command);

}  // namespace cltour
