// What a lesson's text promises about its source.
#include <regex>

#include "pages.hpp"

namespace {

std::string code_of(const fs::path& file) {
  return std::regex_replace(read_source(file), std::regex("//.*"), "");
}

bool has_word(const std::string& code, const std::string& word) {
  return std::regex_search(code, std::regex("\\b" + word + "\\b"));
}

class LessonText : public testing::TestWithParam<std::string> {
 protected:
  const fs::path folder = sample_folder(GetParam());
  const std::string text = read_source(folder / "README.md");
};

INSTANTIATE_TEST_SUITE_P(Docs, LessonText, testing::ValuesIn(sample_names()), as_test_name);

TEST_P(LessonText, ListsOnlyCallsThatItsSourceMakes) {
  const std::string api = text.substr(text.find("\n## API\n"));
  const std::string code = code_of(folder / "lesson.cpp");
  std::size_t calls = 0;
  for (const std::string& cell : matches_of(api, R"(\n\|[^|]*\|([^|]*)\|)")) {
    for (const std::string& name : matches_of(cell, "`([^`]*)`")) {
      EXPECT_TRUE(has_word(code, name)) << name << " is not in lesson.cpp";
      ++calls;
    }
  }
  EXPECT_GT(calls, 0U);

  std::string kernels;
  for (const std::string& name :
       matches_of(read_source(folder / "main.cpp"), R"re(KERNEL_DIR "/([\w.]+))re")) {
    const fs::path path = fs::path(SOURCE_DIR) / "kernels" / name;
    if (!fs::is_directory(path)) kernels += code_of(path);
    if (!fs::is_directory(path)) continue;
    for (const auto& file : fs::directory_iterator(path)) kernels += code_of(file);
  }
  for (const std::string& line : matches_of(api, R"(In kernels:((?:.+\n)+))")) {
    for (const std::string& name : matches_of(line, "`([^`]*)`")) {
      EXPECT_TRUE(has_word(kernels, name)) << name << " is not in its kernels";
    }
  }
}

// lesson.cpp repeats them in comments, without their members' first values, so that it reads alone.
TEST_P(LessonText, RepeatsItsTypesAsItsHeaderHasThem) {
  const auto bare = [](const std::string& code) {
    return std::regex_replace(
        code, std::regex(R"(bool operator.*| = (0|false|\w+::\w+|\w+\(\d+\))(?=[,;])|\s|//)"), "");
  };
  const std::string header = bare(code_of(folder / "lesson.hpp"));
  for (const std::string& copy : matches_of(read_source(folder / "lesson.cpp"),
                                            R"(\n// ((?:struct|enum|using) .*(?:\n//  .*)*))")) {
    EXPECT_TRUE(contains(header, bare(copy))) << "not in lesson.hpp: " << copy;
  }
}

TEST_P(LessonText, IntroducesOnlyTermsThatTheGlossaryHas) {
  const std::string glossary = lower_case(read_source("docs/glossary.md"));
  for (const std::string& term : matches_of(text, R"(\s\*([A-Za-z][\w /-]*?)s?\*[\s.,:])")) {
    EXPECT_TRUE(contains(glossary, "\n| " + lower_case(term))) << term;
  }
}

TEST_P(LessonText, RunsItsCommandWithItsDefaults) {
  std::string command = "cltour-" + GetParam();
  std::ranges::replace(command, '_', '-');
  // Lesson 10's command then only lists its mistakes, which debugging_test.cpp sees to.
  EXPECT_TRUE(GetParam() == "debugging" ||
              std::regex_search(text, std::regex("\n\\$ " + command + "( --out \\S+)?( +#.*)?\n")));
}

TEST(Lessons, TheFirstTwoUseNoHelper) {
  for (const std::string name : {"devices", "hello"}) {
    for (const char* file : {"lesson.cpp", "lesson.hpp", "main.cpp"}) {
      EXPECT_FALSE(contains(code_of(sample_folder(name) / file), "cltour")) << name << '/' << file;
    }
  }
}

}  // namespace
