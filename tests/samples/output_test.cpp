// What the commands write, and what they leave behind.
#include "sandbox.hpp"

namespace {

class Output : public Sandbox {
 protected:
  void SetUp() override {
    write("a.csv", "3.0\n");
    write("log", "earlier\n");
  }
  const std::string square = "cltour-matmul --a a.csv --b a.csv --out ";
};

TEST_F(Output, GoesThroughAnOpenDescriptor) {
  for (const std::string way :
       {"/dev/stdout >> log", "/dev/stderr 2>> log", "/dev/fd/7 7>> log", "log >> log",
        "/dev/stdout | cat >> log", "/proc/self/fd/1 >> log", "link 7>> log"}) {
    write("log", "earlier\n");
    expect("ln -sf /dev/fd/7 link; " + square + way, 0);
    EXPECT_TRUE(read("log").starts_with("earlier\n") && contains(read("log"), "\n9.0\n"))
        << way << '\n'
        << read("log");
  }
}

TEST_F(Output, GoesThroughPipesAndLinks) {
  expect("mkfifo pipe; cat pipe > piped & " + square + "pipe; wait; test -p pipe", 0);
  EXPECT_EQ(read("piped"), "9.0\n");
  expect("mkdir sub; ln -s ../new sub/dangling; " + square + "sub/dangling; test -L sub/dangling",
         0);
  EXPECT_EQ(read("new"), "9.0\n");
  for (const std::string link : {"ln -sf", "ln -f"}) {
    write("log", "earlier\n");
    expect("chmod 640 log; " + link + " log other; " + square +
               "other; test other -ef log && stat -c %a log",
           0, {"640"});
    EXPECT_EQ(read("log"), "9.0\n");
  }
  expect("ln -s loop loop; " + square + "loop", 3, {"cannot write loop"});
}

TEST_F(Output, LeavesNoTemporaryFileWhenInterrupted) {
  write("endless.cl",
        "kernel void vector_add(global const float* a, global const float* b, global float* c, "
        "uint n) {\n"
        "  for (volatile uint j = n; j >= 0; --j) c[0] = j;\n}\n");
  for (const std::string signal : {"INT", "TERM", "HUP"}) {
    // With job control, a background job does not ignore SIGINT.
    expect(on_pocl() +
               "TMPDIR=$PWD/tmp; export OCL_ICD_VENDORS OCL_ICD_FILENAMES CLTOUR_DEVICE TMPDIR; "
               "mkdir -p tmp; set -m\n"
               "cltour-exercise check vector_add \"$PWD/endless.cl\" &\n"
               "until ls tmp/*/result.json; do sleep 0.05; done; kill -" +
               signal + " $!; wait $!; test $? -gt 128",
           0);
    EXPECT_EQ(sh("ls -A tmp; sleep 0.3; grep -l \"$PWD/[e]ndless.cl\" /proc/[0-9]*/cmdline").out,
              "")
        << signal;
  }
}

TEST_F(Output, LeavesNoDraftWhenInterrupted) {
  expect(awkward("AT_FSYNC='ls -A; kill -TERM $PPID; sleep 60'") + square + "log; exit", 128 + 15,
         {".cltour-"});
  EXPECT_EQ(read("log"), "earlier\n");
  EXPECT_EQ(sh("ls -A | grep cltour").out, "");
}

}  // namespace
