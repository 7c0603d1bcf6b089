// What every sample promises.
#include "sandbox.hpp"

namespace {

class EverySample : public Sandbox, public testing::WithParamInterface<std::string> {
 protected:
  static std::string command() {
    std::string name = GetParam();
    std::ranges::replace(name, '_', '-');
    return "cltour-" + name;
  }
};

INSTANTIATE_TEST_SUITE_P(Contract, EverySample, testing::ValuesIn(sample_names()), as_test_name);

// Each lesson's page also runs its command with its defaults, without the checker.
TEST_P(EverySample, NamesItsDeviceDrawsAndIsCleanUnderTheChecker) {
  const std::string name = command().substr(std::strlen("cltour-"));
  // These two lessons are about a call that fails, and make it fail.
  write("on-purpose", name == "build-log"   ? "failed clBuildProgram"
                      : name == "profiling" ? "failed clGetEventProfilingInfo"
                                            : "");
  // Lesson 10 draws by making its mistakes. Compiling all of lesson 17's steps for the checker is
  // slow, and its plain program runs them through the same code. So these two draw without it.
  std::string flags = " --svg picture.svg";
  if (name == "debugging" || name == "fast-matmul") {
    expect(command() + flags, 0);
    flags = name == "fast-matmul" ? " --kernel best" : "";
  }
  for (const std::string& program : {command() + flags, "lesson-" + name}) {
    // Lesson 2's plain program uses no helper, so it does not know CLTOUR_DEVICE.
    const std::string device =
        program == "lesson-hello" ? "Device: " : device_name(select_device());
    const std::string output =
        expect("cltour-check --strict --suppressions on-purpose --report report.json -- " + program,
               0, {device});
    EXPECT_FALSE(contains(output, "\033")) << "colour, but not on a terminal";
    const auto report = nlohmann::json::parse(read("report.json"));
    EXPECT_EQ(report["findings"], nlohmann::json::array());
    // On a large GPU, some lessons take sizes that pass the race check's limit of memory.
    Texts gaps = report["not_modelled"];
    if (select_device().getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU)
      std::erase_if(gaps, [](const std::string& gap) { return gap.ends_with("lack of memory"); });
    EXPECT_EQ(gaps, name == "svm" ? Texts{"shared virtual memory (SVM)"} : Texts{});
    // No finding means nothing unless the checker saw commands. These two only list things.
    EXPECT_EQ(report["commands"] == 0, name == "devices" || program == "cltour-debugging")
        << program;
  }
  // The ground is one box, and is there even if nothing was drawn.
  EXPECT_GE(std::stoi(sh("grep -c '<rect' picture.svg").out), 4);
  EXPECT_TRUE(read("picture.svg").ends_with("</svg>\n"));
}

TEST_P(EverySample, ExplainsItselfAndRefusesBadOptions) {
  expect(command() + " --help", 0, {"Examples:", "--device", "--kernel-dir"});
  expect(command() + " --version", 0, {command() + " 0."});
  expect(command() + " --no-such-flag", 2, {"--no-such-flag"});
  EXPECT_EQ(json(command() + " --no-such-flag", 2)["correct"], false);
  expect(command() + " --device abacus", 2, {"no device matches 'abacus'"});
  expect(with_drivers({}) + command(), 3, {"no OpenCL device", "pocl-opencl-icd"});
}

using Commands = Sandbox;

TEST_F(Commands, FindKernelsByOptionThenByEnvironment) {
  broken_kernel("vector_add.cl", "a[i] + b[i]", "a[i] - b[i]");
  expect("CLTOUR_KERNEL_DIR=broken cltour-hello", 1, {"WRONG"});
  expect("CLTOUR_KERNEL_DIR=broken cltour-hello --kernel-dir \"$SOURCE/kernels\"", 0);
  expect("cltour-hello --kernel-dir nowhere", 2, {"there is no vector_add.cl in nowhere"});
}

TEST_F(Commands, ReportWhatTheyCannotWrite) {
  expect("cltour-hello --svg no/such/folder.svg", 3, {"cannot write no/such/folder.svg"});
  expect("cltour-hello > /dev/full", 3, {"cannot write standard output"});
}

TEST_F(Commands, KeepAKernelsPrintfOutOfTheJson) {
  const ProcessResult result =
      sh("cltour-hello --json --size 1" +
         broken_kernel("vector_add.cl", "a[i] + b[i]", R"(a[i] + b[i], printf("item\n"))"));
  EXPECT_EQ(nlohmann::json::parse(result.out)["verified"], true);
  EXPECT_TRUE(contains(result.err, "item\n")) << result.err;
}

TEST_F(Commands, CallAGradeWithAGapInconclusive) {
  const auto report = json(on_pocl() +
                           "POCL_MAX_WORK_GROUP_SIZE=32 cltour-exercise check reduce "
                           "\"$SOURCE/kernels/exercises/solutions/reduce.cl\"");
  EXPECT_NE(report["not_checked"], "");
  EXPECT_EQ(report.at("correct"), nullptr);
  EXPECT_EQ(report["verified"], false);
}

TEST_F(Commands, KeepUsersTextAsTextInSvgAndJson) {
  write("a<b>&\"c.cl", "kernel void k() {}");
  EXPECT_EQ(json("cltour-build-log 'a<b>&\"c.cl' --svg p.svg")["files"][0]["file"], "a<b>&\"c.cl");
  EXPECT_TRUE(contains(read("p.svg"), "c.cl"));
  EXPECT_FALSE(contains(read("p.svg"), "<b>") || contains(read("p.svg"), "&\""));
}

}  // namespace
