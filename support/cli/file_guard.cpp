#include "support/cli/file_guard.hpp"

#include <algorithm>
#include <fstream>

#include "cltour/program.hpp"
#include "support/os/output.hpp"
#include "support/os/process.hpp"
#include "support/report/console.hpp"
#include "support/report/text.hpp"

namespace cltour {
namespace {

namespace fs = std::filesystem;

struct DeclaredOutput {
  std::string role;
  fs::path file;
};

std::vector<DeclaredOutput> declared_outputs;

// Reading kernels takes time, and is in vain unless there is a file to lose.
bool any_output_exists() {
  return std::ranges::any_of(declared_outputs, [](const DeclaredOutput& output) {
    std::error_code absent;
    return fs::is_regular_file(output.file, absent);
  });
}

std::vector<fs::path> headers_of(const fs::path& file, const std::string& build_options) try {
  // A pipe can be read only once. PoCL looks in the current folder, unasked.
  return fs::is_regular_file(file) ? included_files(file, build_options + " -I .")
                                   : std::vector<fs::path>();
} catch (const std::runtime_error&) {
  return {};  // If the command builds this file, it fails the same way, and says why.
}

// An argument may be a name, or hold some: --in=FILE, -iFILE, or a line for a shell.
std::vector<std::string> names_within(const std::string& argument) {
  std::vector<std::string> names = {argument, argument.substr(argument.find('=') + 1)};
  if (argument.size() > 2 && argument[0] == '-') names.push_back(argument.substr(2));
  std::string words = argument;
  std::ranges::replace_if(
      words,
      [](char c) { return std::string_view("\t\n=,:;@<>|&()'\"").find(c) != std::string::npos; },
      ' ');
  for (const std::string_view word : split(words, ' ')) names.emplace_back(word);
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

// By its first bytes, since on a Windows drive every file may be executable.
bool is_program(const fs::path& file) {
  std::error_code absent;
  std::string start(4, '\0');
  if (fs::is_regular_file(file, absent))
    std::ifstream(file, std::ios::binary).read(start.data(), 4);
  return start == "\177ELF" || start.starts_with("#!");
}

}  // namespace

void declare_output(const std::string& role, const fs::path& file) {
  if (file.empty()) return;
  protect_input("the output of " + role, file);
  declared_outputs.push_back({role, file});
}

bool has_outputs() {
  return !declared_outputs.empty();
}

void protect_input(const std::string& role, const fs::path& file) {
  for (const DeclaredOutput& output : declared_outputs) {
    if (file.empty() || !would_overwrite(output.file, file)) continue;
    throw bad_input("{0} {1} would overwrite {2}, {3}: give {0} another name", output.role,
                    output.file.string(), role, file.string());
  }
}

void protect_kernel(const fs::path& file, const std::string& build_options) {
  protect_input("the kernel file", file);
  if (!any_output_exists()) return;
  for (const fs::path& header : headers_of(file, build_options))
    protect_input("a header of " + file.string(), header);
}

void protect_kernel_folder(const fs::path& folder) {
  if (!any_output_exists()) return;
  constexpr auto walk = fs::directory_options::follow_directory_symlink |
                        fs::directory_options::skip_permission_denied;
  std::error_code unreadable;
  for (fs::recursive_directory_iterator entry(folder, walk, unreadable), end; entry != end;
       entry.increment(unreadable)) {
    if (entry.depth() == 2) entry.disable_recursion_pending();  // No kernel lies deeper.
    const fs::path extension = entry->path().extension();
    if (extension == ".cl") protect_kernel(entry->path());
    if (extension == ".h" || extension == ".spv") protect_input("the kernel file", entry->path());
  }
}

void protect_command(const std::vector<std::string>& command) {
  if (!has_outputs()) return;
  protect_input("the program", find_program(command.at(0)));
  for (std::size_t i = 1; i < command.size(); ++i) {
    for (const std::string& name : names_within(command[i])) {
      protect_input("the program's argument", name);
      protect_input("the program", find_program(name));  // As after env or timeout.
      if (name.ends_with(".cl")) protect_kernel(name);
    }
  }
  // A shell can reach a program by a name that no argument spells out.
  for (const DeclaredOutput& output : declared_outputs) {
    if (is_program(output.file)) protect_input("a program", output.file);
  }
}

}  // namespace cltour
