#include "sandbox.hpp"

namespace {

using Profiling = Sandbox;

TEST_F(Profiling, ReportsOrderedTimestampsAndBothErrors) {
  const auto report = json("cltour-profiling --trace trace.json");
  ASSERT_EQ(report["commands"].size(), 3U);
  for (const auto& command : report["commands"]) {
    EXPECT_LE(command["queued_ms"].get<double>(), command["submitted_ms"]);
    EXPECT_LE(command["submitted_ms"].get<double>(), command["started_ms"]);
    EXPECT_LT(command["started_ms"].get<double>(), command["ended_ms"]);
  }
  EXPECT_EQ(report["plain_loop"].size(), 8U);
  for (const auto& duel : report["plain_loop"])
    EXPECT_GT(duel["loop_ms"].get<double>() * duel["kernel_ms"].get<double>(), 0);
  EXPECT_EQ(report["local_sizes"].back()["name"], "runtime's choice");
  EXPECT_TRUE(contains(report["errors"][0].get<std::string>(), "CL_QUEUE_PROFILING_ENABLE"));
  EXPECT_TRUE(contains(report["errors"][1].get<std::string>(), "has not finished"));
  const auto events = nlohmann::json::parse(read("trace.json"))["traceEvents"];
  EXPECT_EQ(std::ranges::count_if(events, [](const auto& event) { return event["ph"] == "X"; }), 7);
}

TEST_F(Profiling, FailsOnABrokenKernel) {
  expect("cltour-profiling --size 101" + broken_kernel("polynomial.cl", "0.5f", "0.4f"), 1,
         {"WRONG"});
}

TEST_F(Profiling, ItsLastDraftMovesTheCellsOnceEachWay) {
  expect("cltour-trace --report r.json -- cltour-profiling --draft 3" +
             broken_kernel("diffuse.cl", "before[last]", "before[0]"),
         1, {"WRONG"});
  const auto report = nlohmann::json::parse(read("r.json"));
  EXPECT_EQ(report["kernels"][0]["launches"], 40);
  EXPECT_EQ(report["transfers"].size(), 2U);
  for (const auto& transfer : report["transfers"]) EXPECT_EQ(transfer["count"], 1);
  expect("cltour-profiling --draft 1 --size 5", 2, {"--draft takes no --size"});
}

TEST_F(Profiling, PinsItsThreadsOnlyWhereTheyFit) {
  const int cores = std::stoi(sh("getconf _NPROCESSORS_CONF").out);
  if (cores < 2 || std::stoi(sh("nproc").out) < cores)
    GTEST_SKIP() << "it needs two cores or more, and the use of them all";
  write("show", "cat /proc/$1/task/*/status | grep Cpus_allowed_list | cut -f2 | sort -u > cores");
  // Each list of cores that one of its threads is allowed.
  const auto allowed = [&](const std::string& before) {
    expect(
        on_pocl() + awkward("AT_LAUNCH='sh show $PPID'") + before + " cltour-profiling --draft 3",
        0);
    return '\n' + read("cores");
  };
  EXPECT_TRUE(contains(allowed("POCL_MAX_PTHREAD_COUNT=2"), "\n1\n"));
  EXPECT_EQ(allowed(fmt::format("POCL_MAX_PTHREAD_COUNT={}", cores + 1)),
            fmt::format("\n0-{}\n", cores - 1));
  EXPECT_EQ(allowed("taskset -c 1"), "\n1\n");
}

}  // namespace
