#include "sandbox.hpp"

namespace {

using Devices = Sandbox;

TEST_F(Devices, AreListedWithTheirLimits) {
  const auto devices = json("cltour-devices")["devices"];
  const std::vector<cl::Device> expected = all_devices();
  ASSERT_EQ(devices.size(), expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    EXPECT_EQ(devices[i]["index"], i);
    EXPECT_EQ(devices[i]["name"], device_name(expected[i]));
    EXPECT_EQ(devices[i]["max_work_group_size"],
              expected[i].getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>());
  }
}

TEST_F(Devices, AreChosenByIndexKindOrName) {
  for (const std::string selector : {"0", "CPU", "portable", "pocl"}) {
    expect(on_pocl() + "cltour-hello --device " + selector, 0, {"(CPU)"});
  }
  expect(on_pocl() + "cltour-hello --device gpu", 2, {"no device matches 'gpu'", "0: "});
  expect(on_pocl() + "CLTOUR_DEVICE=7 cltour-hello", 2, {"from CLTOUR_DEVICE"});
  expect(on_pocl() + "CLTOUR_DEVICE=7 cltour-hello --device 0", 0);
}

TEST_F(Devices, SurviveAnEmptyOrBrokenPlatform) {
  expect(on_pocl({MOCK_DRIVER}) + "cltour-devices", 0, {"platform Mock has no device", "(CPU)"});
  expect(on_pocl({MOCK_DRIVER}) + "MOCK_DRIVER_BROKEN=1 cltour-devices", 0,
         {"platform Mock is broken", "CL_OUT_OF_HOST_MEMORY"});
  expect(on_pocl({MOCK_DRIVER}) + "MOCK_DRIVER_BROKEN=1 cltour-hello-c", 0, {"Verified"});
  expect(with_drivers({MOCK_DRIVER}) + "cltour-hello", 3,
         {"Mock has no device", "Install a driver"});
}

TEST_F(Devices, OclgrindIsChosenOnlyByNameOrAlone) {
  NEEDS_OCLGRIND();
  const std::string both = on_pocl({oclgrind_library()});
  expect(both + "cltour-hello", 0, {"(CPU)"});
  expect(both + "cltour-hello --device gpu", 2);
  expect(both + "cltour-hello --device oclgrind", 0, {"(simulator)"});
  EXPECT_FALSE(contains(expect(both + "cltour-hello-c", 0), "Oclgrind"));
  expect(with_drivers({oclgrind_library()}) + "cltour-hello", 0, {"(simulator)"});
}

TEST_F(Devices, AnIdleGpuIsNamedWithItsFix) {
  const auto add = [&](const std::string& slot, const std::string& kind,
                       const std::string& vendor) {
    write("root/sys/bus/pci/devices/" + slot + "/class", kind + "\n");
    write("root/sys/bus/pci/devices/" + slot + "/vendor", vendor + "\n");
  };
  const std::string command = "cltour-devices --system-root root";
  add("0000:00:01.0", "0x020000", "0x8086");  // A network card.
  add("0000:00:02.0", "0x030000", "0x1234");  // A virtual machine's display.
  EXPECT_EQ(json(on_pocl() + command)["problems"].size(), 0U);

  add("0000:01:00.0", "0x030200", "0x10de");
  const bool offered = contains(sh("cltour-devices").out, "NVIDIA");
  EXPECT_EQ(contains(expect(command, 0), "nvidia-opencl-icd"), !offered);
  add("0000:02:00.0", "0x030000", "0x1002");
  expect(on_pocl() + command, 0,
         {"NVIDIA GPU at 0000:01:00.0", "mesa-opencl-icd", "usermod", "2 problem(s)"});
  fs::create_directories(path("root/dev/dri"));
  fs::create_symlink("nowhere", path("root/dev/dri/renderD128"));
  expect(with_drivers({}) + command, 3, {"You may not open root/dev/dri/renderD128"});
}

TEST_F(Devices, ADriverThatDoesNotLoadIsNamed) {
  expect(on_pocl({"libabsent-opencl.so.1", "libother.so\r"}) + "cltour-devices", 0,
         {"0.icd", "libabsent-opencl.so.1", "1.icd has Windows line ends"});
  expect(with_drivers({"libabsent-opencl.so.1"}) + "cltour-devices", 3, {"libabsent-opencl.so.1"});
}

TEST_F(Devices, AnUnwritableCacheIsNotAMissingDriver) {
  const std::string output =
      expect(on_pocl() + "POCL_CACHE_DIR=/proc/none cltour-hello", 3, {"POCL_CACHE_DIR"});
  EXPECT_FALSE(contains(output, "Install")) << output;
  // This folder exists, so PoCL starts. It then fails to build anything.
  expect(on_pocl() + "POCL_CACHE_DIR=/proc cltour-hello", 3, {"POCL_CACHE_DIR"});
}

}  // namespace
