#include "sandbox.hpp"

namespace {

class Check : public Sandbox {
 protected:
  // On PoCL, which survives all of these programs.
  nlohmann::json findings(const std::string& command, int status,
                          const std::string& options = "") const {
    expect(on_pocl() + "cltour-check --report report.json " + options + " -- " + command, status);
    return nlohmann::json::parse(read("report.json")).at("findings");
  }
  const std::string rules = "\"$BUILD/tests/rules\" ";
};

class Rule : public Check, public testing::WithParamInterface<std::string> {};

INSTANTIATE_TEST_SUITE_P(Check, Rule,
                         testing::Values("in_order", "wait_list", "marker_holds_nothing",
                                         "barrier_with_list", "blocking", "finish", "polling",
                                         "user_event", "callback", "unflushed",
                                         "unflushed_or_released", "host_memory", "use_host_ptr",
                                         "mapped", "mapped_until_unmap", "mapped_or_released",
                                         "sub_buffer", "rectangle", "constness", "image",
                                         "failed_call", "reused_handles", "foreign_event",
                                         "foreign_buffer"),
                         as_test_name);

TEST_P(Rule, IsFoundWhenBrokenAndNotWhenKept) {
  std::string kind = GetParam().substr(0, GetParam().find('_'));
  if (kind != "unflushed" && kind != "mapped" && kind != "foreign") kind = "race";
  // As the loader prefers, and with preloading alone.
  for (const std::string way : {"", "env -u OPENCL_LAYERS "}) {
    const auto found = findings(way + rules + GetParam() + " break", 1);
    EXPECT_FALSE(found.empty());
    for (const auto& finding : found) EXPECT_EQ(finding["kind"], kind);
    EXPECT_EQ(findings(way + rules + GetParam() + " keep", 0).size(), 0U);
  }
}

TEST_F(Check, CountsEachCallOnceWhicheverWayItIsSeen) {
  for (const std::string way : {"", "env -u OPENCL_LAYERS ", "env -u LD_PRELOAD "}) {
    const std::string output =
        sh(on_pocl() + "cltour-check -- " + way + rules + "in_order break").err;
    if (contains(way, "PRELOAD") && contains(output, "no OpenCL call"))
      GTEST_SKIP() << "this loader has no layers";
    EXPECT_TRUE(contains(output, "1 finding in 2 commands")) << way << output;
  }
}

TEST_F(Check, NamesTheCommandsTheBytesAndTheFix) {
  const auto finding = findings(rules + "sub_buffer break", 1, "--svg race.svg")[0];
  EXPECT_EQ(finding["memory"], "buffer 1");
  EXPECT_EQ(finding["begin"], 4096);
  EXPECT_EQ(finding["end"], 4097);
  EXPECT_EQ(finding["second"]["kernel"], "touch");
  EXPECT_EQ(finding["second"]["argument"], "data");
  EXPECT_TRUE(contains(finding["first"]["site"].get<std::string>(), "rules.cpp:")) << finding;
  EXPECT_TRUE(contains(read("race.svg"), "missing"));
  expect(on_pocl() + "cltour-check -- " + rules + "constness break", 1,
         {"writes buffer 1 as its argument data"});
  expect(on_pocl() + "cltour-check -- " + rules + "reused_handles break", 1, {" times)"});
}

TEST_F(Check, KeepsFindingsThroughCrashesInterruptsAndChildren) {
  EXPECT_EQ(findings(rules + "crash break", 1).size(), 1U);
  EXPECT_EQ(findings(rules + "crash keep", 128 + 9).size(), 0U);
  EXPECT_EQ(findings(rules + "interrupt break", 1).size(), 1U);
  const auto twice =
      findings("sh -c '" + rules + "in_order break; " + rules + "in_order break'", 1);
  ASSERT_EQ(twice.size(), 1U);
  EXPECT_EQ(twice[0]["count"], 2);
}

TEST_F(Check, LeavesTheProgramItsInputOutputAndStatus) {
  const ProcessResult result =
      sh("echo 'a b' | cltour-check -- sh -c 'cat; echo \"$1\"; exit 5' - --json");
  EXPECT_EQ(result.out, "a b\n--json\n");
  EXPECT_EQ(result.exit_code, 5);
  expect("cltour-check -- true", 3, {"no OpenCL call was seen"});
  expect("cltour-check -- ./absent", 2, {"cannot run ./absent"});
  expect("cltour-check", 2, {"name a program"});
}

TEST_F(Check, TheLastLineNamesWhatWasNotChecked) {
  const std::string output = sh(on_pocl() + "cltour-check -- " + rules + "never_set keep").err;
  EXPECT_TRUE(
      output.ends_with("\ncltour-check: 0 findings in 1 command; not checked: commands "
                       "behind a user event that was never set\n"))
      << output;
}

TEST_F(Check, SuppressesOnlyWhatIsListed) {
  write("judged", "\xEF\xBB\xBF# It only reads.\r\nrace  touch.data  lo*\r\n");
  EXPECT_EQ(findings(rules + "constness break", 0, "--suppressions judged").size(), 0U);
  EXPECT_EQ(findings(rules + "sub_buffer break", 1, "--suppressions judged").size(), 1U);
  write("judged", "race a\nrase b\n");
  expect("cltour-check --suppressions judged -- true", 2, {"judged: line 2"});
}

TEST_F(Check, FlagsTheSamplesMistakesEvenWhereTheResultIsRight) {
  for (const std::string mistake :
       {"queue-sync --omit upload-wait", "queue-sync --omit kernel-event",
        "dual-device --sync none --devices 0,0"}) {
    expect("cltour-check -- cltour-" + mistake, 1, {"race: "});
  }
  expect("cltour-check -- cltour-queue-sync --sync none", 1,
         {"race: ", "kernel multiply", "argument product"});
}

}  // namespace
