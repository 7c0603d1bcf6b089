#pragma once

#include <string>
#include <vector>

#include "support/sample.hpp"
#include "support/signature.hpp"

struct Options : cltour::CommonOptions {
  std::vector<std::string> files;
  std::string build_options;
  bool raw = false;
};

struct Compiled {
  std::string file;
  cltour::Build build;
  std::vector<std::string> signatures;
};

Options parse_options(int argc, char** argv);

/// Right if all of the user's files compiled.
cltour::Verdict judge_files(const std::vector<Compiled>& files);

int report(const cl::Device& device, const std::vector<Compiled>& files,
           const cltour::Verdict& verdict, const Options& options);
