// Samples 2 to 5.
#include "sandbox.hpp"

namespace {

using Hello = Sandbox;

TEST_F(Hello, VerifiesAnySize) {
  for (const std::string size : {"1", "997", "100000"}) {
    EXPECT_EQ(json("cltour-hello --size " + size)["correct"], true);
  }
  expect("cltour-hello --size 0", 2, {"--size"});
}

TEST_F(Hello, FailsOnABrokenKernel) {
  for (const std::string wrong : {"a[i] - b[i]", "NAN", "a[i] + b[i] + 1e-5f"}) {
    const std::string broken = broken_kernel("vector_add.cl", "a[i] + b[i]", wrong);
    EXPECT_EQ(json("cltour-hello" + broken, 1)["correct"], false);
  }
  expect("cltour-hello" + broken_kernel("vector_add.cl", "i < n", "i < n - 1"), 1,
         {"element 999", "poison"});
  expect("cltour-hello" + broken_kernel("vector_add.cl", "void vector_add", "void other"), 1,
         {"no kernel named 'vector_add'", "other"});
}

TEST_F(Hello, InCVerifiesAndFailsAsTheOtherDoes) {
  expect("cltour-hello-c", 0, {"Verified"});
  expect("cltour-hello-c --json", 2, {"takes no options"});
  expect(with_drivers({}) + "cltour-hello-c", 3, {"pocl-opencl-icd"});
  broken_kernel("vector_add.cl", "i < n", "i < n - 1");
  expect("mv broken kernels; cltour-hello-c", 1, {"WRONG: element 999"});
  write("kernels/vector_add.cl", "kernel void vector_add() { oops }");
  expect("cltour-hello-c", 1, {"oops", "CL_BUILD_PROGRAM_FAILURE"});
}

using NdRange = Sandbox;

TEST_F(NdRange, ExplainsTheTwoDefaultCases) {
  expect("cltour-ndrange", 0,
         {"Item 11 is item 3 of group 1", "Item (6,5) is item (2,1) of group (1,1)"});
}

TEST_F(NdRange, RecordsIdsOffsetsAndPadding) {
  const auto items = json("cltour-ndrange --global 5X3,2 --local 2x2x2 --offset 1x0x7")["items"];
  ASSERT_EQ(items.size(), 48U);
  EXPECT_EQ(items[35], nlohmann::json::parse(R"({"global_id": [6, 1, 8], "group_id": [2, 0, 0],
                                                 "local_id": [1, 1, 1], "padding": true})"));
  EXPECT_EQ(std::ranges::count_if(items, [](const auto& item) { return item["padding"] == true; }),
            18);
  EXPECT_EQ(json("cltour-ndrange --global 97")["items"].size(), 97U);
  expect("cltour-ndrange --global 128x128 --local 8x8 --svg all.svg", 0, {"Only the first"});
}

TEST_F(NdRange, RefusesBadSizes) {
  for (const auto& [options, message] : std::vector<std::pair<std::string, std::string>>{
           {"--global 0", "--global"},
           {"--global=-4", "--global"},
           {"--global 4x", "--global"},
           {"--global 1x1x1x1", "--global"},
           {"--global 99999999999999999999999", "--global"},
           {"--global 8 --local 0", "--local"},
           {"--global 8x8 --local 4", "1-D"},
           {"--global 8 --offset 1x1", "2-D"},
           {"--local 4", "add --global"},
           {"--global 8 --local 100000", "CL_DEVICE_MAX_WORK_ITEM_SIZES"},
           {"--global 8x8 --local 512x512", "CL_DEVICE_MAX_WORK_GROUP_SIZE"},
           {"--global 2000000000x2000000000x2000000000", "16384"},
           {"--global 8 --offset 2147483647", "smaller offset"},
           {"--global 8 --offset 4 --item 3", "from 4 to 11"}}) {
    expect("cltour-ndrange " + options, 2, {message});
  }
}

TEST_F(NdRange, FailsOnABrokenKernel) {
  expect("cltour-ndrange" + broken_kernel("ndrange.cl", "get_local_id(d)", "get_group_id(d)"), 1,
         {"WRONG"});
  EXPECT_EQ(
      json("cltour-ndrange --global 9" + broken_kernel("ndrange.cl", "items[slot] = item;", ""),
           1)["correct"],
      false);
}

using Matmul = Sandbox;

TEST_F(Matmul, RunsThreeLocalSizes) {
  const auto runs = json("cltour-matmul")["runs"];
  ASSERT_EQ(runs.size(), 3U);
  EXPECT_EQ(runs[2]["global"], nlohmann::json({8, 4}));
  EXPECT_EQ(runs[2]["padding_items"], 14);
}

TEST_F(Matmul, MultipliesAnyShape) {
  for (const std::string shape :
       {"-m 1 -k 1 -n 1", "-m 67 -k 31 -n 13 --local 5x7", "-m 1 -k 9000 -n 2"}) {
    EXPECT_EQ(json("cltour-matmul " + shape)["correct"], true);
  }
}

TEST_F(Matmul, ExplainsAnItemAndTheGuard) {
  expect("cltour-matmul --item 4,1", 0, {"row 1, column 4", "= 10", "lets it pass"});
  expect("cltour-matmul --item 6,1", 0, {"stops it from overwriting row 2, column 0"});
  EXPECT_EQ(json("cltour-matmul --no-guard", 1)["runs"][0]["overwritten_sentinels"], 8);
  expect("cltour-matmul --no-guard --local 3x3", 0);
  expect("cltour-matmul --no-guard -m 1 -k 300 -n 1 --local 16x16", 1, {"sentinels"});
}

TEST_F(Matmul, RefusesBadSizes) {
  expect("cltour-matmul --item 8,0", 2, {"no item (8,0)"});
  expect("cltour-matmul --local 4", 2, {"two dimensions"});
  expect("cltour-matmul --local 1024x1024", 2, {"limit"});
  expect("cltour-matmul -m 2000000 -k 2000000", 2, {"memory limit"});
}

TEST_F(Matmul, FailsOnABrokenKernelAndWritesNothing) {
  expect("cltour-matmul --out c.npy" + broken_kernel("matmul.cl", "uint i = 0", "uint i = 1"), 1,
         {"WRONG"});
  EXPECT_FALSE(fs::exists(path("c.npy")));
  expect("cltour-matmul" + broken_kernel("matmul.cl", "row >= m", "row > m"), 1, {"sentinels"});
}

using Profiling = Sandbox;

TEST_F(Profiling, ReportsOrderedTimestampsAndBothErrors) {
  const auto report = json("cltour-profiling --trace trace.json");
  ASSERT_EQ(report["commands"].size(), 3U);
  for (const auto& command : report["commands"]) {
    EXPECT_LE(command["queued_ms"], command["submitted_ms"]);
    EXPECT_LE(command["submitted_ms"], command["started_ms"]);
    EXPECT_LT(command["started_ms"], command["ended_ms"]);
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

using Oclgrind = Sandbox;

TEST_F(Oclgrind, FindsNothingInTheFirstSamples) {
  NEEDS_OCLGRIND();
  for (const std::string sample :
       {"hello", "hello-c", "ndrange", "matmul", "queue-sync", "dual-device"}) {
    EXPECT_EQ(oclgrind_log("cltour-" + sample), "") << sample;
  }
  EXPECT_FALSE(contains(oclgrind_log("cltour-profiling"), "Kernel:"));
  EXPECT_TRUE(contains(oclgrind_log("cltour-matmul --no-guard", 1), "data race"));
}

}  // namespace
