#include "preprocess.hpp"

#include "support/os/process.hpp"

namespace cltour::instrument {
namespace {

namespace fs = std::filesystem;

// Double quotes keep spaces in an option, unless a backslash makes them part of it.
std::vector<std::string> split_options(std::string_view text) {
  std::vector<std::string> words(1);
  bool is_quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i, 2) == "\\\"")
      words.back() += text[++i];
    else if (text[i] == '"')
      is_quoted = !is_quoted;
    else if (is_quoted || !std::isspace(static_cast<unsigned char>(text[i])))
      words.back() += text[i];
    else
      words.emplace_back();
  }
  std::erase(words, "");
  return words;
}

// These are macros with arguments, and libclang cannot say where an expression in one of those
// ends.
std::string reinterpreting_macros() {
  std::string text;
  for (const char* number : {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong",
                             "half", "float", "double"}) {
    for (const char* lanes : {"", "2", "3", "4", "8", "16"})
      text += fmt::format("#define as_{0}{1}(x) __builtin_astype((x), {0}{1})\n", number, lanes);
  }
  return text;
}

// Unrolled checks can take minutes to compile. And a macro in such a pragma is left unexpanded.
bool asks_to_unroll(std::string_view line) {
  return line.starts_with("#pragma unroll") || line.starts_with("#pragma clang loop");
}

}  // namespace

Options::Options(std::string_view text) {
  const std::vector<std::string> words = split_options(text);
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::string word = words[i];
    if ((word == "-D" || word == "-I" || word == "-U" || word == "-include") &&
        i + 1 < words.size())
      word += words[++i];
    if (word.starts_with("-D")) {
      const std::size_t name_end = std::min(word.find_first_of("=("), word.size());
      macros[word.substr(2, name_end - 2)] = word.substr(name_end);
    }
    if (word.starts_with("-D") || word.starts_with("-I") || word.starts_with("-U") ||
        word.starts_with("-include"))
      for_preprocessor.push_back(word);
    else if (word != "-Werror" && word != "-cl-kernel-arg-info")
      for_twin.push_back(word);
  }
}

Preprocessed preprocess(const std::string& source,
                        const std::map<std::string, std::string>& headers,
                        const std::string& definitions, std::vector<std::string> options) {
  const TemporaryFolder folder;
  const fs::path inside = folder.path() / "", main_file = inside / main_source;
  for (const auto& [name, text] : headers) {
    const fs::path file = (inside / name).lexically_normal();
    if (!file.string().starts_with(inside.string()))
      throw Refusal("the name of its header " + name + " leads out of its folder");
    fs::create_directories(file.parent_path());
    replace_file(file, text);
  }
  replace_file(main_file, source);
  replace_file(inside / "<driver>", definitions + reinterpreting_macros());

  options.insert(options.begin(), {CLANG_PROGRAM, "-E", "-cl-no-stdinc", "-nostdinc", "-include",
                                   inside / "<driver>", "-I", inside, "-I."});
  options.push_back(main_file);
  const ProcessResult clang = run_process(options, {.time_limit_s = 60});

  Preprocessed result{.inputs = {source}};
  if (clang.exit_code != 0) {
    const std::string error =
        clang.err.substr(std::min(clang.err.find("error: "), clang.err.size()));
    result.error = clang.exit_code == 127
                       ? CLANG_PROGRAM " is not installed"
                       : "Clang cannot preprocess it: " + error.substr(0, error.find('\n'));
  }
  std::set<std::string> files;
  for (const std::string_view line : split(clang.out, '\n')) {
    if (!line.starts_with("# ")) {
      result.text.append(asks_to_unroll(line) ? "" : line) += '\n';
      continue;
    }
    // A line marker. The flags after its name would make libclang take a header for another file.
    const std::size_t start = line.find('"') + 1;
    std::string name = *files.emplace(line.substr(start, line.rfind('"') - start)).first;
    if (name.starts_with(inside.string()))
      name.erase(0, inside.string().size());
    else if (fs::is_regular_file(name))
      name = fs::absolute(name).lexically_normal();
    result.text += fmt::format("{}{}\"\n", line.substr(0, start), name);
  }
  for (const std::string& file : files) {
    if (!file.ends_with('>') && fs::is_regular_file(file))
      result.inputs.push_back(read_bytes(file, 64));
  }
  return result;
}

}  // namespace cltour::instrument
