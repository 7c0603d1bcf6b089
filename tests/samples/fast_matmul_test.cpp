#include <regex>

#include "sandbox.hpp"

namespace {

using FastMatmul = Sandbox;

TEST_F(FastMatmul, ReportsEveryStepOrWhyNot) {
  const auto report = json("cltour-fast-matmul -m 33 -k 17 -n 65 --repeat 1");
  EXPECT_EQ(report["results"].size() + report["skipped"].size(), 10U);
  EXPECT_LE(report["skipped"].size(), device_kind(select_device()) == "GPU" ? 4U : 1U);
  for (const auto& result : report["results"]) {
    EXPECT_EQ(result["correct"], true);
    EXPECT_LT(result["max_error"].get<double>(), 2e-6);
    EXPECT_NEAR(result["gflops"].get<double>() * result["ms"].get<double>(), 2e-6 * 33 * 17 * 65,
                1e-6);
  }
  expect(on_pocl() + "cltour-fast-matmul --kernel tensor-cores", 77, {"NVIDIA"});
  expect("cltour-fast-matmul --kernel quick", 2, {"naive"});
}

TEST_F(FastMatmul, MultipliesFilesWithInfinitiesToo) {
  write("a.csv", "1.0,2.0\ninf,1.0\n");
  write("b.csv", "3.0,-1.0\n0.5,2.0\n");
  expect("cltour-fast-matmul --a a.csv --b b.csv --out c.csv --kernel all", 0);
  EXPECT_EQ(read("c.csv"), "4.0,3.0\ninf,-inf\n");
}

TEST_F(FastMatmul, IsCleanUnderOclgrind) {
  NEEDS_OCLGRIND();
  EXPECT_EQ(oclgrind_log("cltour-fast-matmul -m 13 -k 19 -n 67 --repeat 1"), "");
}

TEST_F(FastMatmul, StoresItsTuningAndIgnoresABadFile) {
  const std::string command = "cltour-fast-matmul -m 40 -k 40 -n 40 --kernel coalesced";
  expect(command + " --tune" + broken_kernel("gemm/coalesced.cl", "= sum;", "= 0;"), 1,
         {"nothing was stored"});
  expect(command + " --tune", 0, {"The winner"});
  const std::string name = fs::relative(*fs::directory_iterator(path("cache/cltour")), path(""));
  auto file = nlohmann::json::parse(read(name));
  EXPECT_EQ(file["format_version"], 1);

  const nlohmann::json stored = {{"GROUP_X", 8}, {"GROUP_Y", 8}};
  file["kernels"]["coalesced"] = stored;
  write(name, file.dump());
  EXPECT_EQ(json(command)["results"][0]["parameters"], stored);

  const auto changed = [&](const char* where, const nlohmann::json& value) {
    auto copy = file;
    copy[nlohmann::json::json_pointer(where)] = value;
    return copy.dump();
  };
  for (const std::string& bad :
       {file.dump().substr(0, 30), std::string(), std::string(100000, '['),
        changed("/driver", "0.1"), changed("/format_version", 99),
        changed("/kernels/coalesced/GROUP_X", 0), changed("/kernels", 3)}) {
    write(name, bad);
    expect(command, 0, {"note: ignoring"});
  }
}

TEST_F(FastMatmul, TunesWhatBestRunsOnACpuOrSaysSo) {
  const std::string command = on_pocl() + "cltour-fast-matmul -m 40 -k 40 --repeat 1 ";
  expect(command + "-n 1 --tune --budget 1", 0,
         {"best runs cpu-thin", "The step blocked is tuned instead"});
  expect(command + "-n 130 --tune --budget 1", 0, {"Tuning cpu-direct", "Verified"});

  const std::string name = fs::relative(*fs::directory_iterator(path("cache/cltour")), path(""));
  auto file = nlohmann::json::parse(read(name));
  EXPECT_TRUE(file["kernels"].contains("blocked"));
  EXPECT_EQ(json(command + "-n 130 --kernel best")["results"][0]["parameters"]["BLOCK_N"],
            file["kernels"]["cpu-direct"]["BLOCK_N"]);
  file["kernels"]["cpu-direct"]["BLOCK_N"] = 1;
  write(name, file.dump());
  expect(command + "-n 130 --kernel best", 0, {"note: ignoring", "Verified"});
}

// On a CPU without the instruction, fma() is worked out in software.
TEST_F(FastMatmul, LeavesFusingToTheCompiler) {
  for (const auto& file : fs::directory_iterator(fs::path(SOURCE_DIR) / "kernels/gemm")) {
    if (contains(file.path().filename().string(), "tensor")) continue;  // For NVIDIA only.
    EXPECT_FALSE(std::regex_search(read_source(file), std::regex(R"(fma\([^)])"))) << file.path();
  }
}

TEST_F(FastMatmul, TheBenchmarkVerifiesItsContenders) {
  const std::string command = "cltour-bench -m 70 -k 50 -n 30 --rounds 1 --no-clblast";
  EXPECT_GT(json(command)["shapes"][0]["results"][0]["gflops"], 0);
  expect(command + broken_kernel("gemm/block.h", "row * block.stride", "0"), 1, {"WRONG"});
}

TEST_F(FastMatmul, TheBenchmarkTimesTransposesAndVectors) {
  const auto results = json(
      "cltour-bench -m 70 -k 50 -n 1 --rounds 1 --no-clblast --transposed")["shapes"][0]["results"];
  EXPECT_EQ(results[2]["version"], "ours, B transposed");
  if (results.size() == 3) GTEST_SKIP() << "no peer library is installed";
  EXPECT_TRUE(contains(results[4]["name"].get<std::string>(), "sgemv"));
}

TEST_F(FastMatmul, TheSweepSumsUpItsOwnTimes) {
  expect("cltour-bench --sweep -m 5", 2, {"its own shapes"});
  expect("cltour-bench --seed 5", 2, {"add --sweep"});
  const auto report =
      json("cltour-bench --sweep --shapes 3 --seed 2 --rounds 1 --no-clblast --svg s.svg");
  if (report["sweep"].empty()) GTEST_SKIP() << "no peer library is installed";
  const std::string first_peer = report["sweep"][0]["peer"];
  double all = 1, worst = INFINITY;
  for (const auto& one : report["shapes"]) {
    const auto shape = one["shape"].get<Size>();
    EXPECT_GE(product(shape), 4'000'000U);
    EXPECT_LE(std::ranges::max(shape), 8192U);
    double peer = INFINITY;
    for (const auto& result : one["results"]) {
      if (result["name"].get<std::string>().starts_with(first_peer))
        peer = std::min(peer, result["ms"].get<double>());
    }
    const double ratio = peer / one["results"][0]["ms"].get<double>();
    all *= ratio;
    worst = std::min(worst, ratio);
  }
  EXPECT_NEAR(report["sweep"][0]["geometric_mean"], std::cbrt(all), 1e-6);
  EXPECT_NEAR(report["sweep"][0]["worst"], worst, 1e-6);
  EXPECT_TRUE(contains(read("s.svg"), "3 random shapes"));
}

TEST_F(FastMatmul, KeepsToEachKernelsOwnLimit) {
  const std::string command = "cltour-fast-matmul -m 33 -k 300 -n 65 --repeat 1";
  const auto report = json(awkward("KERNEL_LIMIT=64") + command);
  EXPECT_EQ(report["results"][2]["parameters"]["TILE"], 8);
  expect(awkward("KERNEL_LIMIT=1") + command + " --kernel best", 0, {"Verified"});
  expect(awkward("KERNEL_LIMIT=1") + command + " --kernel tiled", 77, {"needs larger work-groups"});
  expect(on_pocl() + "POCL_MAX_WORK_GROUP_SIZE=32 " + command, 0, {"Not run: vectors", "Verified"});
}

TEST_F(FastMatmul, TunesPastACandidateThatDoesNotBuild) {
  expect("cltour-fast-matmul -m 40 -k 40 -n 40 --kernel tiled --tune" +
             broken_kernel("gemm/tiled.cl", "//", "#if TILE != 8\n#error\n#endif\n//"),
         0, {"refused  TILE=16", "refused  TILE=32", "The winner: TILE=8"});
}

TEST_F(FastMatmul, KeepsTheResultsOfTwoTuningsAtOnce) {
  expect(
      "for step in naive coalesced tiled; do cltour-fast-matmul -m 40 -k 40 -n 40 --tune --kernel "
      "$step & done; wait",
      0);
  EXPECT_EQ(nlohmann::json::parse(sh("cat cache/cltour/*.json").out)["kernels"].size(), 3U);
}

}  // namespace
