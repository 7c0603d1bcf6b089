#include <regex>

#include "sandbox.hpp"

namespace {

const std::map<std::string, std::string> symptoms = {
    {"size-in-elements", "crashed|was stopped|CL_INVALID_VALUE"},
    {"not-zeroed", "elements differ"},
    {"nested-vectors", "elements differ"},
    {"float3-layout", "elements differ"},
    {"host-memory-reused", "and is 0"},
    {"scalar-size", "CL_INVALID_ARG_SIZE"},
    {"float-for-int", "is 10779361"},
    {"unset-argument", "CL_INVALID_KERNEL_ARGS"},
    {"launched-in-1d", "50 of 60"},
    {"swapped-axes", "8x8 is right"},
    {"offset-guard", "element 50"},
    {"clock-stopped-early", "the host measured"}};

Texts mistake_names() {
  Texts names;
  for (const auto& [name, symptom] : symptoms) names.push_back(name);
  return names;
}

class Mistake : public Sandbox, public testing::WithParamInterface<std::string> {};

INSTANTIATE_TEST_SUITE_P(Debugging, Mistake, testing::ValuesIn(mistake_names()), as_test_name);

TEST_P(Mistake, ShowsOnPoclAndItsFixWorks) {
  const auto report = json(on_pocl() + "cltour-debugging " + GetParam(), 1);
  const std::string output = report["verdict"];
  EXPECT_TRUE(std::regex_search(output, std::regex(symptoms.at(GetParam())))) << output;
  const std::string lesson = read_source("samples/10_debugging/lesson.cpp");
  for (const std::string code : {report["wrong_code"], report["right_code"]}) {
    for (const std::string_view statement : split(code, ';')) {
      EXPECT_TRUE(code == "(nothing)" || contains(lesson, trim(statement))) << statement;
    }
  }
  EXPECT_FALSE(contains(output, "even with the fix"));
  EXPECT_EQ(json("cltour-debugging --fixed " + GetParam())["correct"], true);
  EXPECT_TRUE(contains(read_source("docs/troubleshooting.md"), "cltour-debugging " + GetParam()));
}

using Debugging = Sandbox;

TEST_F(Debugging, ListsItsMistakesAndChecksItsFixes) {
  Texts listed = json("cltour-debugging")["mistakes"];
  std::ranges::sort(listed);
  EXPECT_EQ(listed, mistake_names());
  expect("cltour-debugging luck", 2, {"swapped-axes"});
  expect("cltour-debugging --fixed float-for-int" +
             broken_kernel("debugging.cl", "factor *", "factor +"),
         1, {"even with the fix"});
}

TEST_F(Debugging, ASizeInElementsIsAWritePastTheBuffer) {
  NEEDS_OCLGRIND();
  const std::string log = oclgrind_log("cltour-debugging size-in-elements --in-this-process", 1);
  EXPECT_TRUE(contains(log, "Invalid write of size 4") && contains(log, "Global(4,0,0)")) << log;
}

TEST_F(Debugging, FixesAreCleanUnderOclgrind) {
  NEEDS_OCLGRIND();
  for (const std::string& name : mistake_names())
    EXPECT_EQ(oclgrind_log("cltour-debugging --fixed " + name), "") << name;
}

TEST_F(Debugging, PassesOnItsChildsErrorAndPrintf) {
  // The child builds without FIXED.
  expect("cltour-debugging size-in-elements" +
             broken_kernel("debugging.cl", "// The", "#ifndef FIXED\noops\n#endif\n// The"),
         1, {"does not compile", "oops"});
  expect(on_pocl() + "cltour-debugging size-in-elements" +
             broken_kernel(
                 "debugging.cl", "  out[i] = 2 * in[i];",
                 "  if (i == 0) printf(\"hi\\n\");\n#ifdef FIXED\n  out[i] = 2 * in[i];\n#endif"),
         1, {"CL_INVALID_VALUE"});
}

}  // namespace
