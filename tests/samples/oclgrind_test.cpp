#include "sandbox.hpp"

namespace {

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
