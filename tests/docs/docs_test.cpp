// The README, the lessons and the docs: their commands print what is quoted, their code is real,
// and their links lead somewhere.
#include <fnmatch.h>

#include <regex>

#include "pages.hpp"

namespace {

std::vector<CodeBlock> blocks_of(const std::string& page) {
  std::vector<CodeBlock> blocks;
  for (const Section& section : sections_of(page)) {
    blocks.insert(blocks.end(), section.blocks.begin(), section.blocks.end());
  }
  return blocks;
}

std::string without_spaces(std::string text) {
  std::erase_if(text, [](char c) { return c == ' ' || c == '\n'; });
  return text;
}

// Where a page's code may come from. A match in another lesson, or in some test, would be luck.
// Lesson 2 is the exception, since others quote its program in plain C.
Texts sources_for(const fs::path& page) {
  if (page.string().starts_with("samples/"))
    return {page.parent_path(), "kernels", "common/include", "samples/02_hello"};
  return {"common",    "gemm", "kernels", "samples", "starter", "tools", "tests/project/consumer",
          "tests/docs"};
}

bool is_in_source(const std::string& code, const Texts& folders) {
  for (const std::string& folder : folders) {
    for (const auto& entry : fs::recursive_directory_iterator(fs::path(SOURCE_DIR) / folder)) {
      if (contains(" .c .h .cl .cpp .hpp ", " " + entry.path().extension().string() + " ") &&
          contains(without_spaces(read_source(entry.path())), without_spaces(code)))
        return true;
    }
  }
  return false;
}

// Takes out what differs from one machine or run to the next. In a paragraph that is about times,
// every fraction is one.
Texts without_timings(const std::string& output, bool numbers_vary) {
  const std::string text = std::regex_replace(output, std::regex(SOURCE_DIR "/"), "");
  Texts lines;
  bool about_times = false;
  for (const std::string_view view : split(text, '\n')) {
    std::string line(view);
    about_times =
        !line.empty() && (about_times || std::regex_search(line, std::regex(R"(\bms\b|GB/s)")));
    for (const char* varies :
         {R"((pthread|cpu)-.*?(?= \(CPU|$))", R"(\|[ .#=]{60}\|)", R"([\d.]+ ms\b)",
          about_times ? R"(\d+\.\d+)" : "$^", numbers_vary ? R"(\d+)" : "$^"}) {
      if (!line.empty()) line = std::regex_replace(line, std::regex(varies), "@");
    }
    lines.emplace_back(trim(std::regex_replace(line, std::regex(R"(\s+)"), " ")));
  }
  return lines;
}

// The first quoted line that the output lacks, in that order, or nothing. "..." stands for
// anything.
std::string first_missing(const std::string& quoted, const std::string& output,
                          bool numbers_vary = false) {
  const Texts actual = without_timings(output, numbers_vary);
  auto next = actual.begin();
  for (const std::string& line : without_timings(quoted, numbers_vary)) {
    if (line.empty() || line == "...") continue;
    const std::string escaped = std::regex_replace(line, std::regex(R"([\\*?\[])"), "\\$&");
    const std::string pattern = std::regex_replace(escaped, std::regex(R"(\.\.\.)"), "*");
    next = std::find_if(next, actual.end(), [&](const std::string& one) {
      return fnmatch(pattern.c_str(), one.c_str(), 0) == 0;
    });
    if (next++ == actual.end()) return line;
  }
  return {};
}

TEST(QuotedOutput, MayDifferInNamesAndTimingsOnly) {
  const std::string output =
      "Device: cpu-zen (CPU)\nsum 1.5\n\nname  ms\nadd  0.25\nVerified: all 3\n";
  EXPECT_EQ(first_missing("Device: pthread-x (CPU)\nsum 1.5\n\nname ms\nadd 12.50\nVerified: ...\n",
                          output),
            "");
  EXPECT_EQ(first_missing("sum 1.6\n", output), "sum 1.6");
  EXPECT_EQ(first_missing("Verified: all 4\n", output), "Verified: all 4");
  EXPECT_EQ(first_missing("Verified: all 3\nsum 1.5\n", output), "sum 1.5");
}

class Page : public Sandbox, public testing::WithParamInterface<std::string> {
 protected:
  // A comment after the command says if it is not to be run here, or is meant to fail.
  void run_as_written(const std::string& command, const std::string& quoted) {
    if (contains(command, "# interactive")) return;
    if (contains(command, "# GPU only") && device_kind(select_device()) != "GPU") return;
    if ((contains(lower_case(command), "oclgrind") || contains(quoted, "Oclgrind") ||
         contains(command, "--kernels")) &&
        !is_installed("oclgrind")) {
      GTEST_SKIP() << "Oclgrind is not installed: " << command;
    }
    const bool pocl7 = contains(command, "needs PoCL 7.1");
    const bool remote = contains(command, "needs the remote driver");
    if (pocl7) {
      NEEDS_POCL7();
    }
    if (remote) {
      NEEDS_POCL_REMOTE();
    }
    std::smatch status;
    const bool fails = std::regex_search(command, status, std::regex("# exits (\\d+)"));
    // The pages quote PoCL on two cores.
    const bool as_quoted = testing_pocl() || contains(command, "on PoCL") || pocl7 || remote;
    std::string script = as_quoted ? "export " + paired_as("sub-devices") + "; " : "";
    if (contains(command, "oclgrind ")) script = "unset CLTOUR_DEVICE; ";
    script += "exec 2>&1; " + std::regex_replace(command, std::regex("^./tour lesson "), "lesson-");
    if (pocl7) script = "exec 2>&1; " + on_pocl7() + command;
    if (remote) script = "exec 2>&1; " + with_remote_driver(command);
    // A page may quote one run in several parts. With no arguments, a command has no file to
    // change.
    if (command != last_command_ || contains(command, " "))
      output_ = expect(script, fails ? std::stoi(status[1]) : 0);
    last_command_ = command;
    if (!as_quoted) return;
    EXPECT_EQ(first_missing(quoted, output_, contains(command, "# numbers vary")), "")
        << command << '\n'
        << output_;
  }

 private:
  std::string last_command_, output_;
};

INSTANTIATE_TEST_SUITE_P(Docs, Page, testing::ValuesIn(pages()), as_test_name);

TEST_P(Page, IsTrue) {
  for (const std::string& link : links_in(read_source(GetParam()))) {
    if (link.starts_with("http")) continue;
    const auto [file, anchor] = destination_of(link, GetParam());
    ASSERT_TRUE(fs::exists(SOURCE_DIR / file)) << "no such file: " << link;
    EXPECT_TRUE(anchor.empty() || std::ranges::count(sections_of(file), anchor, anchor_of) > 0)
        << "no such heading: " << link;
  }
  // Its blocks are those of the English page, as translation_test.cpp sees to, and are run there.
  if (is_translation(GetParam())) return;

  expect("cp -r \"$SOURCE/kernels\" \"$SOURCE/samples\" .", 0);
  for (const CodeBlock& block : blocks_of(GetParam())) {
    if (block.language == "c" || block.language == "cpp") {
      EXPECT_TRUE(is_in_source(block.text, sources_for(GetParam()))) << "not in the source:\n"
                                                                     << block.text;
    }
    EXPECT_FALSE(block.language == "sh" && contains('\n' + block.text, "\ncltour-"))
        << "untested: " << block.text;
    for (std::string rest = block.text; block.language == "console" && !rest.empty();) {
      ASSERT_TRUE(rest.starts_with("$ ")) << rest;
      const std::size_t line_end = rest.find('\n');
      const std::size_t end = std::min(rest.find("\n$ "), rest.size() - 1);
      run_as_written(rest.substr(2, line_end - 2), rest.substr(line_end, end - line_end));
      rest.erase(0, end + 1);
    }
  }
}

}  // namespace
