#include <fnmatch.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "check.hpp"

namespace cltour::check {
namespace {

bool matches(const std::string& pattern, const CommandInfo& command) {
  const std::string file_and_line = command.site.substr(command.site.rfind('/') + 1);
  const std::vector<std::string> names = {command.call, command.kernel,
                                          command.kernel + "." + command.argument, command.site,
                                          file_and_line};
  return std::ranges::any_of(names, [&](const std::string& name) {
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  });
}

}  // namespace

std::vector<Suppression> parse_suppressions(std::string_view text) {
  const std::vector<std::string> kinds = {"race", "mapped", "unflushed", "foreign", "*"};
  std::vector<Suppression> suppressions;
  std::size_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    std::istringstream stream(std::string(line.substr(0, line.find('#'))));
    Suppression words(std::istream_iterator<std::string>(stream), {});
    if (words.empty()) continue;
    words[0] = lower_case(words[0]);
    if (std::ranges::count(kinds, words[0]) == 0 || words.size() < 2 || words.size() > 3) {
      throw bad_input(
          "line {} should be a kind ({}) and one or two patterns, such as: race scale "
          "clEnqueueReadBuffer",
          number, join(kinds, ", "));
    }
    words.resize(3, "*");
    suppressions.push_back(words);
  }
  return suppressions;
}

bool suppresses(const Suppression& suppression, const Report& finding) {
  const auto both = [&](const CommandInfo& one, const CommandInfo& other) {
    return matches(suppression[1], one) && matches(suppression[2], other);
  };
  return (suppression[0] == "*" || suppression[0] == finding.kind) &&
         (both(finding.first, finding.second) || both(finding.second, finding.first));
}

std::string suppression_for(const Report& finding) {
  std::string line = finding.kind;
  for (const CommandInfo* one : {&finding.first, &finding.second}) {
    if (!one->call.empty())
      line += " " + one->name() + (one->argument.empty() ? "" : "." + one->argument);
  }
  return line;
}

}  // namespace cltour::check
