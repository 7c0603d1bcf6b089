// What every sample promises.
#include "sandbox.hpp"

namespace {

Texts sample_commands() {
  Texts commands;
  for (const auto& entry : fs::directory_iterator(SOURCE_DIR "/samples")) {
    if (entry.is_directory()) commands.push_back(entry.path().filename().string().substr(3));
  }
  std::ranges::sort(commands);
  return commands;
}

class EverySample : public Sandbox, public testing::WithParamInterface<std::string> {
 protected:
  static std::string command() {
    std::string name = GetParam();
    std::ranges::replace(name, '_', '-');
    return "cltour-" + name;
  }
};

INSTANTIATE_TEST_SUITE_P(Contract, EverySample, testing::ValuesIn(sample_commands()), as_test_name);

TEST_P(EverySample, RunsWithNoArgumentsNamesItsDeviceAndDraws) {
  const std::string output =
      expect(command() + " --svg picture.svg", 0, {device_name(select_device())});
  EXPECT_FALSE(contains(output, "\033")) << "colour, but not on a terminal";
  EXPECT_TRUE(contains(read("picture.svg"), "<rect"));
  EXPECT_TRUE(read("picture.svg").ends_with("</svg>\n"));
}

TEST_P(EverySample, OrdersAllItsCommands) {
  expect("cltour-check -- " + command(), 0, {"0 findings"});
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
  expect("CLTOUR_KERNEL_DIR=broken cltour-hello", 1);
  expect("CLTOUR_KERNEL_DIR=broken cltour-hello --kernel-dir \"$SOURCE/kernels\"", 0);
  expect("cltour-hello --kernel-dir nowhere", 2, {"there is no vector_add.cl in nowhere"});
}

TEST_F(Commands, ReportWhatTheyCannotWrite) {
  expect("cltour-hello --svg no/such/folder.svg", 3, {"cannot write no/such/folder.svg"});
  expect("cltour-hello > /dev/full", 3, {"cannot write standard output"});
}

TEST_F(Commands, KeepUsersTextAsTextInSvgAndJson) {
  write("a<b>&\"c.cl", "kernel void k() {}");
  EXPECT_EQ(json("cltour-build-log 'a<b>&\"c.cl' --svg p.svg")["files"][0]["file"], "a<b>&\"c.cl");
  EXPECT_TRUE(contains(read("p.svg"), "c.cl"));
  EXPECT_FALSE(contains(read("p.svg"), "<b>") || contains(read("p.svg"), "&\""));
}

TEST_F(Commands, TourNamesItsProgramsAndWhatIsMissing) {
  expect("\"$SOURCE/tour\" --help", 0, {"queue-sync", "hello-c"});
  expect("\"$SOURCE/tour\" nonsense", 2, {"there is no program named 'nonsense'"});
  // A machine with a shell and little else.
  const std::string bare =
      "unset CXX; mkdir -p bare; for tool in bash dirname readlink getconf basename cut tr "
      "xargs echo sed; do ln -sf $(type -P $tool) bare; done; ";
  expect(bare + "PATH=$PWD/bare \"$SOURCE/tour\"", 3,
         {"a C++20 compiler", "CMake", "package manager"});
  write("bare/id", "#!/bin/sh\necho 1000\n");
  write("bare/apt-get", "#!/bin/sh\necho > installed\n");
  expect("chmod +x bare/id bare/apt-get; unset CXX; echo n | PATH=$PWD/bare \"$SOURCE/tour\"", 3,
         {"sudo apt-get install -y g++ cmake", "Run that now?"});
  EXPECT_FALSE(fs::exists(path("installed")));
}

}  // namespace
