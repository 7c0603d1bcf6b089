// A question is a macro's name, which asks whether it is defined. With "=" in front, it asks for
// the value too.
#include <regex>

#include "preprocess.hpp"

namespace cltour::instrument {
namespace {

const std::set<std::string> always_asked = {"=__OPENCL_C_VERSION__", "cl_khr_fp64",
                                            "__NV_CL_C_VERSION",
                                            "__opencl_c_generic_address_space"};

bool is_in_word(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) || c == '_';
}

std::vector<std::string> words_in(std::string_view text) {
  std::vector<std::string> words;
  while (!text.empty()) {
    const std::size_t length = std::ranges::find_if_not(text, is_in_word) - text.begin();
    if (length > 0 && !std::isdigit(text[0])) words.emplace_back(text.substr(0, length));
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return words;
}

std::vector<std::vector<std::string>> directives_in(std::string text) {
  text = std::regex_replace(text, std::regex(R"(\\\r?\n)"), "");
  static const std::regex comment(R"(//.*|/\*.*?(\*/|$))");
  std::vector<std::vector<std::string>> directives;
  for (const std::string_view line : split(text, '\n')) {
    const std::string_view code = trim(line);
    if (code.starts_with('#'))
      directives.push_back(words_in(std::regex_replace(std::string(code), comment, " ")));
  }
  std::erase_if(directives, [](const auto& words) { return words.size() < 2; });
  return directives;
}

// These belong to the preprocessor itself.
bool is_built_in(const std::string& word) {
  return word == "defined" || word.starts_with("__has_") || word.starts_with("__is_") ||
         word.starts_with("__VA_") || word == "__LINE__" || word == "__FILE__" ||
         word == "__COUNTER__" || word == "_Pragma";
}

}  // namespace

Dialect::Dialect(std::set<std::string> asked, const std::set<std::string>& answers)
    : asked_(std::move(asked)) {
  for (const std::string& answer : answers) {
    std::uint32_t& value = values_[answer.substr(answer.find('_') + 1)];
    if (answer.starts_with("bit")) value |= 1U << std::stoul(answer.substr(3));
  }
}

std::set<std::string> Dialect::questions_about(const std::vector<std::string>& texts,
                                               const Options& options) const {
  std::vector<std::vector<std::string>> conditions;
  std::multimap<std::string, std::vector<std::string>> bodies;
  for (const auto& [name, value] : options.macros) bodies.emplace(name, words_in(value));
  for (const std::string& text : texts) {
    for (std::vector<std::string>& words : directives_in(text)) {
      const std::string directive = words[0];
      if (directive == "define")
        bodies.emplace(words[1], std::vector(words.begin() + 2, words.end()));
      if (directive == "ifdef" || directive == "ifndef")
        conditions.push_back({"defined", words[1]});
      if (directive == "if" || directive == "elif")
        conditions.emplace_back(words.begin() + 1, words.end());
    }
  }

  std::set<std::string> questions = always_asked;
  while (!conditions.empty()) {
    const std::vector<std::string> words = std::move(conditions.back());
    conditions.pop_back();
    for (std::size_t i = 0; i < words.size(); ++i) {
      const bool needs_value = i == 0 || words[i - 1] != "defined";
      if (!is_built_in(words[i]) && !options.macros.contains(words[i]))
        questions.insert((needs_value ? "=" : "") + words[i]);
      // The condition depends on whatever that macro stands for.
      while (needs_value && bodies.contains(words[i]))
        conditions.push_back(bodies.extract(words[i]).mapped());
    }
  }
  std::erase_if(questions, [&](const std::string& one) { return asked_.contains(one); });
  return questions;
}

std::string Dialect::probe_for(const std::set<std::string>& questions) {
  std::string probe = "kernel void is_cltour_probe(int x) {}\n";
  for (const std::string& question : questions) {
    const std::string name = question.substr(question.starts_with('='));
    probe += fmt::format("#ifdef {}\n", name);
    if (name == question) probe += fmt::format("kernel void is_{}(int x) {{}}\n", name);
    if (name != question) probe += fmt::format("kernel void number_{}(int x) {{}}\n", name);
    for (int bit = 0; name != question && bit < 32; ++bit) {
      probe += fmt::format("#if ({0} + 0) >> {1} & 1\nkernel void bit{1}_{0}(int x) {{}}\n#endif\n",
                           name, bit);
    }
    probe += "#endif\n";
  }
  return probe;
}

std::string Dialect::definitions(const Options& options) const {
  std::string text;
  for (const std::string& question : asked_) {
    const std::string name = question.substr(question.starts_with('='));
    if (options.macros.contains(name)) continue;
    text += fmt::format("#undef {}\n", name);
    if (!values_.contains(name)) continue;
    // A macro that stands for itself is left for the driver to expand.
    text += fmt::format(
        "#define {} {}\n", name,
        asked_.contains("=" + name) ? std::to_string(static_cast<int>(values_.at(name))) : name);
  }
  return text;
}

// What Clang is told, and few of its versions know 3.1. That adds only functions which it has as
// extensions of 3.0, and the program's own conditions still see the driver's number.
unsigned Dialect::version() const {
  const auto found = values_.find("__OPENCL_C_VERSION__");
  return found == values_.end() ? 120 : std::clamp(found->second, 120U, 300U);
}

// NVIDIA's OpenCL C 3.0 has it, and does not say so.
bool Dialect::has_generic_space() const {
  return version() == 200 ||
         (version() == 300 && (values_.contains("__opencl_c_generic_address_space") ||
                               values_.contains("__NV_CL_C_VERSION")));
}

// A group shares 65,536 registers, and the checks need more of them than the kernel did.
std::string Dialect::options_for_large_groups() const {
  return values_.contains("__NV_CL_C_VERSION") ? " -cl-nv-maxrregcount=64" : "";
}

std::vector<std::string> Dialect::clang_options(const Options& options,
                                                unsigned address_bits) const {
  std::vector<std::string> list = {
      "-xcl", fmt::format("-cl-std=CL{}.{}", version() / 100, version() / 10 % 10),
      address_bits == 32 ? "--target=spir" : "--target=spir64", "-Wno-everything",
      "-isystem" CLANG_RESOURCE_DIR "/include"};
  const auto leave_out = [&](const char* features) {
    list.insert(list.end(), {"-Xclang", std::string("-cl-ext=") + features});
  };
  if (!has_generic_space())
    leave_out("-__opencl_c_generic_address_space,-__opencl_c_pipes,-__opencl_c_device_enqueue");
  if (!values_.contains("cl_khr_fp64")) leave_out("-cl_khr_fp64,-__opencl_c_fp64");
  if (options.has("-cl-single-precision-constant"))
    list.emplace_back("-cl-single-precision-constant");
  return list;
}

}  // namespace cltour::instrument
