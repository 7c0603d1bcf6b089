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

}  // namespace
