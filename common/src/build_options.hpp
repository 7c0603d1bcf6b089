// The options of clBuildProgram, with the folders of -I taken out.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cltour {

struct BuildOptions {
  std::vector<std::filesystem::path> include_folders;
  std::vector<std::string> others;
};

BuildOptions parse_build_options(const std::string& options);

}  // namespace cltour
