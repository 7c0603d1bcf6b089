#include "cltour/errors.hpp"
#include "paths.hpp"
#include "source.hpp"

namespace cltour {
namespace {

// Splits at spaces outside quotes, and keeps the quotes.
std::vector<std::string> option_words(const std::string& options) {
  std::vector<std::string> words(1);
  char quote = '\0';
  for (const char c : options) {
    if (c == quote) {
      quote = '\0';
    } else if (!quote && (c == '"' || c == '\'')) {
      quote = c;
    }
    if (quote || (c != ' ' && c != '\t' && c != '\n')) {
      words.back() += c;
    } else {
      words.emplace_back();
    }
  }
  std::erase(words, "");
  return words;
}

}  // namespace

BuildOptions parse_build_options(const std::string& options) {
  BuildOptions parsed;
  const std::vector<std::string> words = option_words(options);
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::string option = words[i];
    if (option == "-I" || option == "-D") {
      if (++i == words.size())
        throw Error(Failure::bad_input, "the build option " + option + " needs a value");
      option += words[i];
    }
    if (option.starts_with("-I")) {
      const bool quoted = option[2] == '"' || option[2] == '\'';
      parsed.include_folders.push_back(
          path_from(quoted ? option.substr(3, option.size() - 4) : option.substr(2)));
    } else {
      parsed.others.push_back(option);
    }
  }
  return parsed;
}

}  // namespace cltour
