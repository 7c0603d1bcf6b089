// Compiling the reader's host program, and running it under cltour-check.
#pragma once

#include "grader.hpp"
#include "support/os/process.hpp"

namespace cltour::exercise {

/// Returns how the compiler ended. Throws if it cannot build the starting file either.
ProcessResult compile_host_program(const std::filesystem::path& file,
                                   const std::filesystem::path& starting_file,
                                   const std::filesystem::path& program);

struct HostRun {
  std::vector<cl_uint> expected;
  std::optional<std::vector<cl_uint>> results;
  std::string printed;  ///< All but the results.
  bool timed_out = false;
  int status = 0;                ///< As cltour-check gives it.
  Json report = Json::object();  ///< As cltour-check --report writes it.
};

/// Gives the program `count` numbers.
HostRun run_host_program(const std::filesystem::path& program, std::size_t count,
                         std::size_t device_number, std::size_t time_limit_s);

}  // namespace cltour::exercise
