// The fixture of most tests: an empty folder in which shell commands run the built programs.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/os/process.hpp"
#include "support/support.hpp"

namespace fs = std::filesystem;
using namespace cltour;
using Texts = std::vector<std::string>;

class Sandbox : public testing::Test {
 protected:
  fs::path path(const std::string& name) const { return folder_.path() / name; }
  void write(const std::string& name, const std::string& contents) const;
  std::string read(const std::string& name) const;

  ProcessResult sh(const std::string& command) const;
  /// Expects the exit status, and each of the texts on standard output or error. Returns both.
  std::string expect(const std::string& command, int status, const Texts& texts = {}) const;
  /// Adds --json, and expects one document: a result for status 0 or 1, and otherwise an error.
  nlohmann::json json(const std::string& command, int status = 0) const;

  /// Copies the kernels, changes one, and returns the option that selects the copy.
  std::string broken_kernel(const std::string& file, const std::string& from,
                            const std::string& to) const;
  /// Runs the command under Oclgrind with race detection, and returns what it reported.
  std::string oclgrind_log(const std::string& command, int status = 0) const;

  /// Variables to put before a command, so that it sees PoCL and these driver libraries only.
  std::string on_pocl(const Texts& other_libraries = {}) const;
  std::string with_drivers(const Texts& libraries) const;
  /// Likewise for each way of pairing two devices, by its name.
  std::string paired_as(const std::string& pairing) const;
  /// Likewise for one of the settings in awkward_driver.cpp.
  std::string awkward(const std::string& setting) const;
  /// Likewise for PoCL 7.1, which has SPIR-V and sub-groups. See NEEDS_POCL7.
  std::string on_pocl7() const;
  /// A command that runs the script in a private network, with PoCL 6.0 as its only driver and
  /// pocld on its PATH. See NEEDS_POCL_REMOTE.
  std::string with_remote_driver(const std::string& script) const;

 private:
  TemporaryFolder folder_;
};

std::string read_source(const fs::path& file);
/// Whether the device under test, which CLTOUR_DEVICE can choose, is PoCL's.
bool testing_pocl();
/// Oclgrind as a driver library, or nothing.
std::string oclgrind_library();
/// Whether cltour-check can look inside kernels on the device.
inline bool has_rewriter() {
  return fs::exists(BUILD_DIR "/libexec/cltour-instrument");
}
/// The folder that the variable names, in which .ci/run has installed another PoCL, or nothing.
fs::path pocl_prefix(const char* variable);

/// The samples' folders without their numbers, such as "queue_sync", in the order of the lessons.
Texts sample_names();
fs::path sample_folder(const std::string& name);

inline const Texts pairings = {"shared-context", "cross-platform", "sub-devices", "one-device"};
/// A test's name may hold only letters, digits and underscores.
std::string as_test_name(const testing::TestParamInfo<std::string>& one);

#define NEEDS_OCLGRIND() \
  if (!is_installed("oclgrind")) GTEST_SKIP() << "Oclgrind is not installed"
#define NEEDS_REWRITER() \
  if (!has_rewriter()) GTEST_SKIP() << "libclang is not installed"
#define NEEDS_PREFIX(variable) \
  if (pocl_prefix(variable).empty()) GTEST_SKIP() << (variable) << " is not set: see .ci/run"
#define NEEDS_POCL7() NEEDS_PREFIX("CLTOUR_TEST_POCL7")
#define NEEDS_POCL_REMOTE() NEEDS_PREFIX("CLTOUR_TEST_POCL_REMOTE")
