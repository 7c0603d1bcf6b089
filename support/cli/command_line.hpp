// A program's options: the flags that all of them share, and its own.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "support/cli/sizes.hpp"

namespace CLI {
class App;
}

namespace cltour {

struct CommonOptions {
  std::string device;
  std::string kernel_dir;
  std::string svg;
  std::string trace;

  /// From --kernel-dir, else from CLTOUR_KERNEL_DIR, else the one that ships with the programs.
  std::filesystem::path kernel_folder() const;
  /// The path of a file under the kernel folder.
  std::filesystem::path kernel(const std::string& name) const;
};

/// What a program can draw, which decides whether it has --svg and --trace.
enum class Draws { nothing, picture, timeline };

/// Each `names` is a list such as "-m,--rows"; a name with no dash is a positional argument.
class CommandLine {
 public:
  CommandLine(const std::string& program, const std::string& summary,
              const std::vector<std::string>& examples);
  ~CommandLine();

  /// Adds --device, --kernel-dir and, as `draws` says, --svg and --trace.
  void common(CommonOptions& options, Draws draws = Draws::nothing);

  void flag(const std::string& names, bool& value, const std::string& help);
  void text(const std::string& names, const std::string& placeholder, std::string& value,
            const std::string& help);
  /// A file that the program reads, and one that it writes. See file_guard.hpp.
  void input(const std::string& names, std::string& file, const std::string& help);
  void output(const std::string& names, std::string& file, const std::string& help);
  void list(const std::string& names, std::vector<std::string>& values, const std::string& help);
  /// An option that may be given several times, with one value each.
  void repeated(const std::string& names, const std::string& placeholder,
                std::vector<std::string>& values, const std::string& help);
  /// An option that takes two words.
  void pair(const std::string& names, const std::string& placeholder,
            std::pair<std::string, std::string>& values, const std::string& help);
  void choice(const std::string& names, std::string& value, const std::vector<std::string>& choices,
              const std::string& help);
  /// A whole number from 1 to `most`. A `value` of 0 stands for "not given".
  void count(const std::string& names, std::size_t& value, const std::string& help,
             std::size_t most = max_extent);
  void size(const std::string& names, Size& value, const std::string& help);
  void position(const std::string& names, Size& value, const std::string& help);
  /// Calls `read` with the option's text. An Error from it is reported under the option's name.
  void custom(const std::string& names, const std::string& placeholder,
              const std::function<void(const std::string&)>& read, const std::string& help);
  /// Leaves an option that only our own processes or tests pass out of --help.
  void hide(const std::string& name);

  /// Throws an Error for a bad option, or an output that would overwrite another of the files.
  /// --help and --version end the program.
  void parse(int argc, const char* const* argv);

 private:
  using FileOptions = std::vector<std::pair<std::string, const std::string*>>;

  void guard_files() const;

  std::unique_ptr<CLI::App> app_;
  const CommonOptions* common_ = nullptr;
  FileOptions inputs_, outputs_;
};

}  // namespace cltour
