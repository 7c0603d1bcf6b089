// The reader's folder of exercises, and how far they have got.
#pragma once

#include "exercise.hpp"

namespace cltour::exercise {

/// Progress is a set of empty files in the folder's .cltour, so there is nothing that can be
/// damaged. Outside a folder that `init` made, they are under $XDG_STATE_HOME/cltour.
class Workspace {
 public:
  explicit Workspace(std::filesystem::path folder);

  /// Copies the starting files that are not there yet, and the header that the host programs
  /// include. Returns the number of exercises that it copied.
  static std::size_t init(const std::filesystem::path& folder,
                          const std::vector<std::filesystem::path>& starting_files);

  std::filesystem::path file_of(const Exercise& exercise) const;
  /// What to tell a reader who lacks an exercise's file.
  std::string how_to_get_files() const;

  /// If the exercise's file is here, it must be as it was when it passed.
  bool is_solved(const Exercise& exercise) const;
  void mark_solved(const Exercise& exercise, const std::string& source) const;

  /// Counts from 0. After the last, it returns the number of hints.
  std::size_t take_hint(const Exercise& exercise) const;

 private:
  void mark(const std::string& name) const;

  std::filesystem::path folder_;
  std::filesystem::path progress_;
};

/// The file's bytes, or nothing if it cannot be read just now.
std::string contents_of(const std::filesystem::path& file);

}  // namespace cltour::exercise
