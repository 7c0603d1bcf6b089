// Rules of the specification that PoCL forgives, and other drivers do not.
#include "sandbox.hpp"

namespace {

using PortableRules = Sandbox;

TEST_F(PortableRules, TheKernelLanguageIsTheNewestThatCompiles) {
  expect(on_pocl() + "cltour-devices", 0, {"kernel language      OpenCL C 3.0\n"});
  expect(on_pocl() + awkward("MAJOR_VERSION=1") + "cltour-devices", 0, {"OpenCL C 1.2"});
}

TEST_F(PortableRules, SharedPointersAreCompiledInALanguageThatHasThem) {
  for (const char* program : {"lesson-svm", "cltour-svm --size 9"})
    expect(on_pocl() + awkward("SHOW_BUILDS=1") + program, 0, {"built with: -cl-std=CL3.0"});
  const std::string on_2 = on_pocl() + awkward("SHOW_BUILDS=1 MAJOR_VERSION=2");
  EXPECT_TRUE(contains(sh(on_2 + "lesson-svm").err, "built with: -cl-std=CL2.0"));
}

TEST_F(PortableRules, TheLessonsKnowOpenCl31) {
  const std::string on = on_pocl() + awkward("OPENCL_3_1=1 SHOW_BUILDS=1");
  const auto device = json(on + "cltour-devices")["devices"][0];
  EXPECT_TRUE(device["version"].get<std::string>().starts_with("OpenCL 3.1 "));
  EXPECT_EQ(device["newest_opencl_c_version"], "OpenCL C 3.1");
  EXPECT_EQ(device["features"]["shuffles"], true);
  for (const char* program : {"lesson-atomics", "lesson-svm"})
    expect(on + program, 0, {"-cl-std=CL3.0", "Verified"});
}

TEST_F(PortableRules, TheToolsKnowOpenCl31) {
  const std::string on = on_pocl() + awkward("OPENCL_3_1=1");
  const std::string program = " -- \"$BUILD/tests/opencl_3_1\"";
  expect(on + "cltour-trace --calls" + program, 0,
         {"=CL_DEVICE_UUID,", "=CL_DEVICE_SPIRV_CAPABILITIES,"});
  NEEDS_REWRITER();
  expect(on + "cltour-check --strict" + program, 0, {"0 findings", "1 launch checked"});
  expect(on + "cltour-check" + program + " touch", 1, {"bounds: kernel k writes", "`none`"});
}

TEST_F(PortableRules, DefaultGroupsKeepToTheLimitOfEachDimension) {
  const std::string on = on_pocl() + awkward("SIDE_LIMIT=32 BUFFER_LIMIT=1048576");
  for (const char* program :
       {"lesson-memory", "cltour-memory --size 67", "lesson-ndrange", "lesson-matmul",
        "lesson-work-groups", "lesson-atomics", "cltour-profiling"}) {
    expect(on + program, 0, {"Verified"});
  }
}

TEST_F(PortableRules, ASlowDeviceGetsNoLaunchThatAWatchdogWouldStop) {
  // Each round is 1000 times slower, and a launch that would take many seconds writes nothing.
  const std::string weak =
      broken_kernel("debugging.cl", "for (uint i = 0; i < rounds; ++i)",
                    "if (rounds > 4000000) return;\n  for (uint i = 0; i < 1000 * rounds; ++i)");
  expect(on_pocl() + "cltour-debugging --fixed clock-stopped-early" + weak, 0, {"Verified"});
}

}  // namespace
