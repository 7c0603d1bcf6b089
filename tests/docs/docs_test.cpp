// The README, the lessons and the docs: their commands run, their code is real, their links lead
// somewhere.
#include <regex>

#include "sandbox.hpp"

namespace {

Texts pages() {
  Texts found;
  for (const auto& entry : fs::directory_iterator(SOURCE_DIR)) {
    if (entry.path().extension() == ".md") found.push_back(entry.path().filename());
  }
  for (const std::string folder : {"samples", "docs"}) {
    for (const auto& entry : fs::recursive_directory_iterator(fs::path(SOURCE_DIR) / folder)) {
      if (entry.path().extension() == ".md")
        found.push_back(fs::relative(entry.path(), SOURCE_DIR));
    }
  }
  std::ranges::sort(found);
  return found;
}

struct Block {
  std::string language;
  std::string text;
};

std::vector<Block> blocks_of(const std::string& page) {
  std::vector<Block> blocks;
  bool inside = false;
  const std::string text = read_source(page);
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with("```")) {
      inside = !inside;
      if (inside) blocks.push_back({std::string(line.substr(3)), ""});
    } else if (inside) {
      blocks.back().text.append(line) += '\n';
    }
  }
  return blocks;
}

std::string without_spaces(std::string text) {
  std::erase_if(text, [](char c) { return c == ' ' || c == '\n'; });
  return text;
}

std::string all_source_code() {
  std::string code;
  for (const auto& top : fs::directory_iterator(SOURCE_DIR)) {
    const std::string name = top.path().filename();
    if (!top.is_directory() || name.starts_with("build") || name.starts_with(".")) continue;
    for (const auto& entry : fs::recursive_directory_iterator(top)) {
      if (contains(" .c .h .cl .cpp .hpp ", " " + entry.path().extension().string() + " ")) {
        code += read_source(entry.path());
      }
    }
  }
  return without_spaces(code);
}

// "## The build log" is #the-build-log.
bool has_heading(const fs::path& page, const std::string& anchor) {
  const std::string text = read_source(page);
  return std::ranges::any_of(split(text, '\n'), [&](std::string_view line) {
    const std::string words =
        std::regex_replace(lower_case(line), std::regex("^#+ |[^a-z0-9_ -]"), "");
    return line.starts_with('#') && std::regex_replace(words, std::regex(" "), "-") == anchor;
  });
}

class Page : public Sandbox, public testing::WithParamInterface<std::string> {
 protected:
  // A comment after the command says if it is not to be run here, or is meant to fail.
  void run_as_written(const std::string& command) const {
    if (contains(command, "# interactive")) return;
    if (contains(command, "# GPU only") && device_kind(select_device()) != "GPU") return;
    if (contains(lower_case(command), "oclgrind") && !is_installed("oclgrind")) {
      GTEST_SKIP() << "Oclgrind is not installed: " << command;
    }
    std::smatch status;
    const bool fails = std::regex_search(command, status, std::regex("# exits (\\d+)"));
    std::string setting = contains(command, "on PoCL") ? "export " + on_pocl() + "; " : "";
    if (contains(command, "oclgrind ")) setting = "unset CLTOUR_DEVICE; ";
    expect(setting + command, fails ? std::stoi(status[1]) : 0);
  }
};

INSTANTIATE_TEST_SUITE_P(Docs, Page, testing::ValuesIn(pages()), as_test_name);

TEST_P(Page, IsTrue) {
  const std::string code = all_source_code();
  expect("cp -r \"$SOURCE/kernels\" \"$SOURCE/samples\" .", 0);
  for (const Block& block : blocks_of(GetParam())) {
    if (block.language == "c" || block.language == "cpp") {
      EXPECT_TRUE(contains(code, without_spaces(block.text))) << "not in the source:\n"
                                                              << block.text;
    }
    for (const std::string_view line : split(block.text, '\n')) {
      if (block.language == "console" && line.starts_with("$ "))
        run_as_written(std::string(line.substr(2)));
      EXPECT_FALSE(block.language == "sh" && line.starts_with("cltour-")) << "untested: " << line;
    }
  }

  const std::string text = read_source(GetParam());
  const std::regex link(R"(\]\((?!https?:)([\w./-]*)#?([\w-]*)\))");
  for (std::sregex_iterator match(text.begin(), text.end(), link), end; match != end; ++match) {
    const fs::path page = fs::path(SOURCE_DIR) / GetParam();
    const fs::path target = match->length(1) == 0 ? page : page.parent_path() / match->str(1);
    ASSERT_TRUE(fs::exists(target)) << match->str();
    EXPECT_TRUE(match->length(2) == 0 || has_heading(target, match->str(2))) << match->str();
  }
}

}  // namespace
