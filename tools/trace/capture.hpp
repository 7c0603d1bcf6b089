#pragma once

#include "profile.hpp"

namespace cltour::trace {

/// --capture KERNEL[:N] DIR. Make it before the program starts.
class CaptureRequest {
 public:
  /// Throws an Error if the folder has files.
  CaptureRequest(const std::string& which, const std::filesystem::path& folder);

  /// Writes the folder, or throws an Error that says why not.
  void finish(const Profile& profile) const;

 private:
  std::string kernel_;
  std::size_t launch_ = 1;
  std::filesystem::path given_folder_, folder_;
  TemporaryFolder scratch_;
};

}  // namespace cltour::trace
