#include "workspace.hpp"

#include <fstream>

namespace cltour::exercise {
namespace {

namespace fs = std::filesystem;

// FNV-1a, which unlike std::hash is the same in every build.
std::string solved_mark(const Exercise& exercise, const std::string& source) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const unsigned char byte : source) hash = (hash ^ byte) * 0x100000001B3;
  return fmt::format("{}.solved.{:016x}", exercise.name, hash);
}

}  // namespace

Workspace::Workspace(fs::path folder) : folder_(std::move(folder)), progress_(folder_ / ".cltour") {
  if (!fs::exists(progress_)) progress_ = user_folder("XDG_STATE_HOME", ".local/state");
}

std::size_t Workspace::init(const fs::path& folder, const std::vector<fs::path>& starting_files) {
  std::error_code failure;
  fs::create_directories(folder / ".cltour", failure);
  if (failure) {
    throw Error(failure == std::errc::not_a_directory ? Failure::bad_input : Failure::system,
                fmt::format("cannot make the folder {}: {}", folder.string(), failure.message()));
  }
  const auto copy_if_absent = [&](const fs::path& file) {
    const fs::path copy = folder / file.filename();
    if (fs::exists(fs::symlink_status(copy))) return false;
    replace_file(copy, read_bytes(file, 1));
    return true;
  };
  std::size_t copied = 0;
  for (const fs::path& file : starting_files) copied += copy_if_absent(file);
  copy_if_absent(host_programs() / "start/given.hpp");
  return copied;
}

fs::path Workspace::file_of(const Exercise& exercise) const {
  return (folder_ / exercise.file_name()).lexically_normal();
}

std::string Workspace::how_to_get_files() const {
  if (!fs::exists(folder_ / ".cltour"))
    return "Go to the folder that cltour-exercise init made, or name it with --dir";
  return "To add the exercises that the folder lacks, and keep your work: cltour-exercise init " +
         folder_.string();
}

bool Workspace::is_solved(const Exercise& exercise) const {
  const fs::path file = file_of(exercise);
  return fs::exists(progress_ / (fs::exists(file) ? solved_mark(exercise, contents_of(file))
                                                  : exercise.name + ".solved"));
}

void Workspace::mark_solved(const Exercise& exercise, const std::string& source) const {
  mark(exercise.name + ".solved");
  mark(solved_mark(exercise, source));
}

std::size_t Workspace::take_hint(const Exercise& exercise) const {
  for (std::size_t i = 0; i < exercise.hints.size(); ++i) {
    const std::string name = fmt::format("{}.hint.{}", exercise.name, i + 1);
    if (fs::exists(progress_ / name)) continue;
    mark(name);
    return i;
  }
  return exercise.hints.size();
}

void Workspace::mark(const std::string& name) const {
  std::error_code shown_below;
  fs::create_directories(progress_, shown_below);
  if (!std::ofstream(progress_ / name))
    note(fmt::format("cannot record progress in {}", progress_.string()));
}

std::string contents_of(const fs::path& file) {
  try {
    return read_bytes(file, 16);
  } catch (const Error&) {
    return {};
  }
}

}  // namespace cltour::exercise
