// No output replaces an input or another output, and no standard stream can cost a file.
#include "sandbox.hpp"

namespace {

class FileGuard : public Sandbox {
 protected:
  void SetUp() override {
    write("a.txt", "3.0\n");
    write("k.cl", "#include \"inc/k.h\"\nkernel void k() {}\n");
    write("inc/k.h", "#include <deep.h>\n");
    write("far/deep.h", "// Found through -I.\n");
    write("judged", "# Nothing yet.\n");
    write("prog", "#!/bin/sh\necho > ran\n");
    expect("chmod +x prog; ln -s a.txt soft; ln a.txt hard; ln -s . here; ln -s new dangling", 0);
  }

  /// The command must be refused before it prints or changes anything.
  void expect_refused(const std::string& command, const std::string& cause) const {
    const std::string fingerprint = "find . -type f -exec cksum {} + | sort";
    const std::string before = sh(fingerprint).out;
    const ProcessResult result = sh(command);
    EXPECT_EQ(result.exit_code, 2) << command;
    EXPECT_TRUE(contains(result.err, "would overwrite " + cause)) << command << '\n' << result.err;
    EXPECT_EQ(result.out, "") << command;
    EXPECT_EQ(sh(fingerprint).out, before) << command;
  }
};

TEST_F(FileGuard, KnowsAFileUnderAnyName) {
  for (const std::string name : {"a.txt", "\"$PWD/a.txt\"", "inc/../a.txt", "soft", "hard",
                                 "here/a.txt", "/dev/fd/7 7>> a.txt", "/dev/stdout >> a.txt"}) {
    expect_refused("cltour-matmul --a a.txt --b a.txt --out " + name, "the input of --a, a.txt");
  }
  expect_refused("cltour-matmul --a judged --b soft --svg hard", "the input of --b, soft");
  expect_refused("cltour-fast-matmul --a a.txt --b a.txt --out a.txt", "the input of --a");
  expect_refused("cltour-matmul --a /dev/stdin --b judged --out a.txt < a.txt", "the input of --a");
}

TEST_F(FileGuard, KeepsKernelsAndTheirHeaders) {
  const std::string build = "cltour-build-log k.cl --options '-I far' --svg ";
  expect_refused(build + "k.cl", "the kernel file, k.cl");
  for (const std::string header : {"inc/k.h", "far/deep.h"})
    expect_refused(build + header, "a header of k.cl");
  expect_refused("cltour-exercise check vector_add k.cl --result k.cl", "the kernel file");

  expect("cp -RL \"$SOURCE/kernels\" mine", 0);
  for (std::string name : sample_names()) {
    std::ranges::replace(name, '_', '-');
    expect_refused("cltour-" + name + " --kernel-dir mine --svg mine/sum.cl", "the kernel file");
  }
  expect_refused("CLTOUR_KERNEL_DIR=mine cltour-bench --sweep --svg mine/gemm/block.h", "");
}

TEST_F(FileGuard, KeepsAWatchedProgramAndWhatItIsGiven) {
  for (const std::string tool :
       {"cltour-check --report", "cltour-check --svg", "cltour-trace --report",
        "cltour-trace --svg", "cltour-trace --trace"}) {
    for (const std::string way : {"./prog", "prog", "env prog"})
      expect_refused("PATH=$PATH:$PWD " + tool + " here/prog -- " + way, "the program");
    for (const std::string way :
         {"./prog soft", "./prog --in=a.txt", "./prog -ia.txt", "sh -c './prog < a.txt'"}) {
      expect_refused(tool + " a.txt -- " + way, "the program's argument");
    }
    expect_refused(tool + " prog -- sh -c 'cd inc; ../prog'", "a program");
    expect_refused(tool + " a.txt -- ./prog < a.txt", "standard input");
    expect_refused(tool + " new -- ./prog --out new", "the program's argument");
  }
  expect_refused("cltour-check --suppressions judged --report judged -- ./prog",
                 "the input of --suppressions");
}

TEST_F(FileGuard, RefusesTwoOutputsWithOneName) {
  for (const auto& [first, second] : std::vector<std::pair<std::string, std::string>>{
           {"new", "new"}, {"new", "here/new"}, {"dangling", "new"}, {"soft", "hard"}}) {
    for (const std::string command :
         {"cltour-matmul --svg {} --out {}", "cltour-queue-sync --svg {} --trace {}",
          "cltour-images --svg {} --out {}", "cltour-check --report {} --svg {} -- ./prog",
          "cltour-trace --report {} --trace {} -- ./prog"}) {
      expect_refused(fmt::format(fmt::runtime(command), first, second), "the output of");
    }
  }
}

TEST_F(FileGuard, AllowsWhatLosesNothing) {
  expect("cp a.txt twin; cltour-matmul --a a.txt --b a.txt --out twin --svg inc/a.txt", 0);
  EXPECT_EQ(read("twin"), "9.0\n");
  expect("cltour-matmul --svg /dev/null --out /dev/null < /dev/null", 0);
}

class DeadStream : public Sandbox, public testing::WithParamInterface<std::string> {
 protected:
  /// Runs the command with the stream closed, or on a pipe whose reader has already ended.
  int run(const std::string& command, int stream) const {
    const ProcessResult result =
        sh(fmt::format("mkdir -p tmp; exec 7> >(true); wait $!; TMPDIR=$PWD/tmp {} {}>&{}; exit",
                       command, stream, GetParam() == "closed" ? "-" : "7"));
    EXPECT_EQ(sh("ls -A tmp").out, "") << command;
    return result.exit_code;
  }
  static int status_for_lost_output() { return GetParam() == "closed" ? 3 : 141; }
};

INSTANTIATE_TEST_SUITE_P(Stream, DeadStream, testing::Values("closed", "ended"), as_test_name);

TEST_P(DeadStream, CostsNoReport) {
  for (const std::string tool : {"cltour-check", "cltour-trace"}) {
    EXPECT_EQ(run(tool + " --report r.json -- cltour-hello", 2), 0);
    EXPECT_TRUE(nlohmann::json::accept(read("r.json"))) << tool;
    EXPECT_EQ(run(tool + " --json --report s.json -- sh -c 'cltour-hello > /dev/null'", 1),
              status_for_lost_output());
    EXPECT_TRUE(nlohmann::json::accept(read("s.json"))) << tool;
    expect("rm r.json s.json", 0);
  }
}

TEST_P(DeadStream, LetsTheLogOfCallsHarmNothing) {
  // As in a program that opens a file, and gets the number that the closed stream left free.
  const std::string program =
      GetParam() == "closed" ? "sh -c 'exec cltour-hello 2> data'" : "cltour-hello";
  write("data", "");
  EXPECT_EQ(run("cltour-trace --calls --report r.json -- " + program, 2), 0);
  EXPECT_EQ(read("data"), "");
  EXPECT_TRUE(nlohmann::json::accept(read("r.json")));
}

TEST_P(DeadStream, CostsNoResult) {
  write("a.txt", "3.0\n");
  EXPECT_EQ(run("cltour-matmul --a a.txt --b a.txt --out c.txt", 1), status_for_lost_output());
  EXPECT_EQ(read("c.txt"), "9.0\n");
  EXPECT_EQ(run("cltour-build-log", 1), status_for_lost_output());
  EXPECT_EQ(run("cltour-hello --no-such-flag", 2), 2);
}

TEST_P(DeadStream, ReachesAWatchedProgramAsItIs) {
  const std::string program = "sh -c 'echo hi >&2; echo $? > status'";
  const int alone = run(program, 2);
  const std::string status = sh("cat status; rm -f status").out;
  EXPECT_EQ(run("cltour-check -- " + program, 2), alone == 0 ? 3 : 141);
  EXPECT_EQ(sh("cat status").out, status);
}

}  // namespace
