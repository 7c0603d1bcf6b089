// What the checker and the tracer share: how they get into a program, and what they leave it.
#include <dlfcn.h>

#include <csignal>

#include "sandbox.hpp"

namespace {

class EachTool : public Sandbox, public testing::WithParamInterface<std::string> {
 protected:
  // How often the signal reaches the program, if `send` is run with the tool's ID in $tool. The
  // tool deals with the lower number first, so a second copy would come before the SIGALRM.
  std::string arrivals(int signal, const std::string& send, const std::string& wrapper = "") const {
    return sh(fmt::format(R"(rm -f ready arrived
        await() {{ for i in $(seq 3000); do [[ -e $1 ]] && return; sleep 0.01; done; }}
        setsid {} -- {} "$BUILD/tests/counts_signals" {} & tool=$!
        await ready; {}; await arrived; kill -ALRM $tool; wait $tool)",
                          GetParam(), wrapper, signal, send))
        .out;
  }
};

INSTANTIATE_TEST_SUITE_P(Launcher, EachTool, testing::Values("cltour-check", "cltour-trace"),
                         as_test_name);

TEST_P(EachTool, LetsASignalArriveOnce) {
  for (const int signal : {SIGHUP, SIGINT, SIGUSR1}) {
    const std::string kill = fmt::format("kill -{} ", signal);
    EXPECT_EQ(arrivals(signal, kill + "$tool"), "1\n") << signal;
    // The tool is held until the program has had it, so that two copies cannot merge.
    EXPECT_EQ(
        arrivals(signal, "kill -STOP $tool; " + kill + "-$tool; await arrived; kill -CONT $tool"),
        "1\n")
        << signal;
  }
  EXPECT_EQ(arrivals(SIGHUP, "kill -HUP -$tool", "setsid"), "1\n") << "in a group of its own";
  EXPECT_EQ(
      arrivals(SIGHUP, "kill -HUP $(grep -lx " + GetParam() +
                           " $(printf '/proc/%s/comm ' $tool $(cat /proc/$tool/task/*/children))"
                           " | cut -d/ -f3)"),
      "1\n")
      << "sent by name";
}

TEST_P(EachTool, KeepsTheProgramsOutputOutOfTheJson) {
  const ProcessResult result = sh(GetParam() + " --json -- cltour-hello");
  EXPECT_EQ(nlohmann::json::parse(result.out)["processes"], 1);
  EXPECT_TRUE(contains(result.err, "Verified")) << result.err;
}

TEST_P(EachTool, OutlastsTheClosingOfTheLoader) {
  Dl_info loader{};
  dladdr(dlsym(RTLD_DEFAULT, "clGetPlatformIDs"), &loader);
  if (!contains(read_bytes(loader.dli_fname, 64), "OPENCL_LAYERS"))
    GTEST_SKIP() << "this loader has no layers";
  fs::copy_file(loader.dli_fname, path("other.so"));
  const std::string program = "\"$BUILD/tests/opens_loader\" ";
  for (const std::string loaders : {"libOpenCL.so.1 libOpenCL.so.1", "libOpenCL.so.1 ./other.so"}) {
    const ProcessResult result = sh(on_pocl() + GetParam() + " --json -- " + program + loaders);
    EXPECT_EQ(result.exit_code, 0) << result.err;
    const auto report = nlohmann::json::parse(result.out);
    EXPECT_EQ(GetParam() == "cltour-check" ? report["commands"] : report["transfers"][0]["count"],
              2)
        << result.err;
  }
}

}  // namespace
