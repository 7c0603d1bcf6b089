// An error is a heading and the lines under it, which start with a tab:
//
//   Invalid write of size 4 at global memory address 0x1000000000040
//       Kernel: transpose
//       Entity: Global(8,0,0) Local(0,0,0) Group(1,0,0)
//       At line 8 (column 25) of input.cl:
//         out[col * cols + row] = in[row * cols + col];
#include "support/verify/oclgrind_log.hpp"

#include <fmt/format.h>

#include "support/report/text.hpp"

namespace cltour {
namespace {

OclgrindError::Kind kind_of_heading(std::string_view heading) {
  using enum OclgrindError::Kind;
  if (heading.starts_with("Unsupported ")) return unsupported;
  if (heading.starts_with("Oclgrind: ")) return too_many;
  if (contains(heading, "divergence")) return divergence;
  if (contains(heading, "data race")) return data_race;
  if (contains(heading, "ninitialized")) return uninitialized;
  if (heading.starts_with("Invalid read") || heading.starts_with("Invalid write") ||
      contains(heading, "exceeds static array"))
    return invalid_access;
  return other;
}

// The line is "At line 8 (column 25) of input.cl:". Line 0 stands for code that has no source.
void add_place(std::string_view line, std::string_view code, OclgrindError& error) {
  const std::vector<std::string_view> words = split(line, ' ');
  const std::size_t of = line.find(" of ");
  if (words.size() < 7 || of == std::string_view::npos || words[2] == "0") return;
  const std::string_view number = words[2], column = words[4].substr(0, words[4].find(')'));
  error.places.push_back({fmt::format("{}{}", line.substr(of + 4), number), std::string(column)});
  error.details += fmt::format("  {} | {}\n", number, shortened(trim(code), 200));
}

}  // namespace

std::vector<OclgrindError> parse_oclgrind_log(std::string_view log) {
  std::vector<OclgrindError> errors;
  const std::vector<std::string_view> lines = split(log, '\n');
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view line = trim(lines[i]);
    if (line.empty()) continue;
    if (lines[i].starts_with("OCLGRIND FATAL") && i + 1 < lines.size()) {
      const std::string cause(trim(lines[++i]));  // This heading has a second line.
      const bool is_trap = cause.starts_with("Encountered trap");
      errors.push_back(
          {is_trap ? OclgrindError::Kind::trap : OclgrindError::Kind::unsupported, cause});
    } else if (lines[i][0] != '\t') {
      errors.push_back(
          {kind_of_heading(line), std::string(line.substr(0, line.find(" address 0x")))});
    } else if (errors.empty()) {
      continue;
    } else if (line.starts_with("Kernel:")) {
      errors.back().kernel = trim(line.substr(line.find(':') + 1));
    } else if (contains(line, "ntity:") || line.starts_with("Only ")) {
      errors.back().details.append(line) += '\n';
    } else if (line.starts_with("At line ") && i + 1 < lines.size()) {
      add_place(line, lines[++i], errors.back());
    }
  }
  return errors;
}

}  // namespace cltour
