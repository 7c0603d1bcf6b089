#include <fnmatch.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "check.hpp"

namespace cltour::check {
namespace {

bool matches(const std::string& pattern, const CommandInfo& command) {
  std::vector<std::string> names = {command.call, command.kernel,
                                    command.kernel + "." + command.argument};
  const auto add_place = [&](const std::string& place) {
    names.insert(names.end(), {place, place.substr(place.rfind('/') + 1)});
  };
  add_place(command.site);
  std::ranges::for_each(command.wrappers, add_place);
  return std::ranges::any_of(names, [&](const std::string& name) {
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  });
}

}  // namespace

std::vector<Suppression> parse_suppressions(std::string_view text) {
  const std::vector<std::string> kinds = {
      "race",          "mapped",   "unflushed",   "foreign", "released",
      "host-memory",   "argument", "kernel",      "failed",  "access",
      "uninitialized", "leak",     "unfinished",  "bounds",  "misaligned",
      "kernel-race",   "nan",      "portability", "*"};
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

bool suppresses(const Suppression& suppression, const Diagnosis& finding) {
  const auto both = [&](const CommandInfo& one, const CommandInfo& other) {
    return matches(suppression[1], one) && matches(suppression[2], other);
  };
  return (suppression[0] == "*" || suppression[0] == finding.kind) &&
         (both(finding.first, finding.second) || both(finding.second, finding.first));
}

std::string suppression_for(const Diagnosis& finding) {
  std::string line = finding.kind;
  for (const CommandInfo* one : {&finding.first, &finding.second}) {
    if (one->call.empty()) continue;
    std::string pattern = one->name() + (one->argument.empty() ? "" : "." + one->argument);
    // The name that a failed clCreateKernel was given can be any text.
    std::ranges::replace_if(
        pattern,
        [](char c) {
          return c <= ' ' || contains("#[\\", {&c, 1});
        },
        '*');
    line += " " + pattern;
  }
  return line;
}

}  // namespace cltour::check
