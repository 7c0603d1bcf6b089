// cltour-run: its counts, its patterns and its advice.
#include "run_fixture.hpp"

namespace {

class RunAdvice : public RunFixture {
 protected:
  // Such as "6 in coalesced". It leaves out the advice on a small launch, which these all are.
  Texts study(const std::string& command, const Texts& wanted_advice) {
    report = json(command);
    Texts advice, accesses;
    for (const auto& one : report["advice"]) {
      if (one["kind"] != "few-groups") advice.push_back(one["kind"]);
      EXPECT_TRUE(fs::exists(fs::path(SOURCE_DIR) / one["lesson"].get<std::string>()));
    }
    EXPECT_EQ(advice, wanted_advice) << command;
    for (const auto& one : report["accesses"]) {
      accesses.push_back(fmt::format("{} {}", one["argument"].get<std::string>(),
                                     one["pattern"].get<std::string>()));
      if (one.contains("bank_conflict")) accesses.back() += " " + one["bank_conflict"].dump();
    }
    return accesses;
  }

  const std::string ours = "cltour-run \"$SOURCE\"/kernels/";
  nlohmann::json report;
};

TEST_F(RunAdvice, FollowsATransposeFromNaiveToPadded) {
  const std::string matrices = " --local 32x8 in=iota:128x128 out=zeros:128x128 n=128";
  EXPECT_EQ(
      study(ours + "transpose.cl naive --global 128x128 --svg p.svg" + matrices, {"coalescing"}),
      (Texts{"in coalesced", "out strided"}));
  EXPECT_EQ(report["accesses"][1]["line"], 6);
  EXPECT_EQ(report["accesses"][1]["stride"], 512);
  EXPECT_EQ(report["bytes"], 2 * 4 * 128 * 128);
  EXPECT_EQ(report["roof"], "bandwidth");
  EXPECT_NEAR(report["share_of_roof"],
              report["bytes"].get<double>() / 10e6 / report["ms"].get<double>(), 1e-9);
  EXPECT_TRUE(contains(read("p.svg"), "32 blocks of 128 bytes") &&
              contains(read("p.svg"), "The roofline"));

  EXPECT_EQ(study(ours + "transpose.cl coalesced --global 128x32" + matrices, {"bank-conflict"}),
            (Texts{"in coalesced", "tile coalesced 1", "tile strided 32", "out coalesced"}));
  EXPECT_EQ(report["advice"][0]["gpu_only"], true);
  EXPECT_EQ(study(ours + "transpose.cl padded --global 128x32" + matrices, {})[2],
            "tile strided 1");
}

TEST_F(RunAdvice, FollowsAMultiplyFromNaiveToRegisters) {
  const std::string matrices = " a=random:64x64 b=random:64x64 c=zeros:64x64 m=64 k=64 n=64";
  EXPECT_EQ(study(ours + "gemm/naive.cl --global 64x64 --local 16x16" + matrices,
                  {"coalescing", "reuse"}),
            (Texts{"a strided", "b broadcast", "c strided"}));
  EXPECT_EQ(report["operations"], 2 * 64 * 64 * 64);
  EXPECT_EQ(report["bytes"], 3 * 4 * 64 * 64);
  EXPECT_EQ(report["roof"], "peak");
  EXPECT_EQ(study(ours + "gemm/coalesced.cl --global 64x64" + matrices, {"reuse"}),
            (Texts{"a broadcast", "b coalesced", "c coalesced"}));
  study(ours +
            "gemm/registers.cl --global 16x16 --options '-DTILE_M=64 -DTILE_N=64 -DTILE_K=16 "
            "-DITEM_M=4 -DITEM_N=4'" +
            matrices,
        {});
}

TEST_F(RunAdvice, FollowsASumFromAtomicsToFewBarriers) {
  const std::string numbers =
      " --local 256 --options -DPER_ITEM=64 numbers=iota:65536 count=65536 ";
  study(ours + "atomic_sum.cl sum_global --global 65536 total=zeros:1" + numbers, {"atomics"});
  study(ours + "sum.cl sum --global 32768 shared=group sums=zeros:128" + numbers, {"barriers"});
  study(ours + "atomic_sum.cl sum_local --global 1024 total=zeros:1" + numbers, {});
  EXPECT_EQ(report["advice"].at(0)["kind"], "few-groups");
}

TEST_F(RunAdvice, NamesOtherHabits) {
  EXPECT_EQ(study(habit + "gather --global 4096 places=random:4096 in=iota:4096 out=zeros:4096",
                  {"coalescing"}),
            (Texts{"in scattered", "places coalesced", "out coalesced"}));
  study(habit + "every_other --global 4096 --local 64 in=ones:4096 sums=zeros:64",
        {"barriers", "divergence"});
  EXPECT_EQ(report["branches"][0]["majority"], 16);
  study(habit + "add_one --global 4096 --local 4 numbers=zeros:4096", {"group-size"});
  if (contains(select_device().getInfo<CL_DEVICE_EXTENSIONS>(), "cl_khr_fp64"))
    study(habit + "members --global 4096 points=random:4096 out=zeros:4096",
          {"coalescing", "double"});
}

// The guard cuts through the middle of the launch, and the items part only after 20 turns.
TEST_F(RunAdvice, TellsAnUnevenLoopFromAGuard) {
  Texts advice = {"divergence"};
  if (contains(select_device().getInfo<CL_DEVICE_EXTENSIONS>(), "cl_khr_fp64"))
    advice.emplace_back("double");
  for (const std::string& access :
       study(habit + "uneven --global 4096 out=zeros:4096 n=2049", advice))
    EXPECT_EQ(access, "out coalesced");
  EXPECT_EQ(report["operations"], 65 * 500 + 1984 * 20);
  EXPECT_EQ(report["branches"].size(), 2U) << report["branches"];
}

TEST_F(RunAdvice, CountsOnlyWhatRunsAndMeasuresTheRoofsOnce) {
  write(roofs_file, "damaged");
  const std::string command = habit + "counted --global 1000 in=random:1000 out=zeros:1000";
  const auto first = json(command);
  EXPECT_EQ(first["operations"], 500 * 20);
  EXPECT_EQ(first["bytes"], 500 * 20);
  EXPECT_EQ(nlohmann::json::parse(read(roofs_file))["peak_gflops"], first["peak_gflops"]);
  EXPECT_EQ(json(command)["bandwidth_gb_s"], first["bandwidth_gb_s"]);
}

}  // namespace
