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

TEST_F(Devices, HaveTheFeaturesThatAreListed) {
  const auto listed = json("cltour-devices")["devices"];
  const std::vector<cl::Device> devices = all_devices();
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const cl::Context context(devices[i]);
    const std::string version = devices[i].getInfo<CL_DEVICE_VERSION>().substr(7, 1);
    // The compiler is a second witness.
    for (const auto& [key, macro] : std::map<std::string, std::string>{
             {"images", "__IMAGE_SUPPORT__"},
             {"double", "cl_khr_fp64"},
             {"sub_groups", "__opencl_c_subgroups"},
             {"work_group_functions", "__opencl_c_work_group_collective_functions"}}) {
      if (macro.starts_with("__opencl_c") && version != "3") continue;
      write("k.cl",
            "#ifdef " + macro + "\nkernel void has(int x) {}\n#endif\nkernel void k(int x) {}\n");
      const cl::Program program =
          build_program(context, path("k.cl"), version == "3" ? "-cl-std=CL3.0" : "");
      EXPECT_EQ(listed[i]["features"][key], kernel_names(program).size() == 2)
          << key << " on " << listed[i]["name"];
    }
  }
  const auto pocl = json(on_pocl() + "cltour-devices")["devices"][0]["features"];
  EXPECT_TRUE(pocl["svm_coarse_grained"] && pocl["svm_fine_grained"]) << pocl;
}

TEST_F(Devices, OlderOnesHaveFeaturesByVersionOrExtension) {
  const auto mock = [&](const std::string& version, const std::string& extensions) {
    return fmt::format("{}MOCK_DEVICE_VERSION={} MOCK_DEVICE_EXTENSIONS='{}' cltour-devices",
                       with_drivers({MOCK_DRIVER}), version, extensions);
  };
  const auto present = [&](const std::string& command) {
    Texts keys;
    const auto features = json(command)["devices"][0]["features"];
    for (const auto& [key, has] : features.items())
      if (has) keys.push_back(key);
    return keys;
  };
  EXPECT_EQ(present(mock("1.2", "cl_khr_subgroups_later")), Texts{});
  EXPECT_EQ(present(mock("1.2", "cl_intel_subgroups cl_khr_fp16")), (Texts{"half", "sub_groups"}));
  EXPECT_EQ(present(mock("2.0", "")), (Texts{"non_uniform_groups", "work_group_functions"}));
  const std::string spaced = mock("1.2", " cl_khr_fp64   cl_other ");
  EXPECT_EQ(json(spaced)["devices"][0]["extensions"].get<Texts>(),
            (Texts{"cl_khr_fp64", "cl_other"}));
  expect(spaced, 0,
         {"features             double\n", "features it lacks    images, half,",
          "cl_khr_fp64, cl_other\n"});
}

TEST_F(Devices, AnEmptyRusticlGetsItsVariableNamed) {
  const std::string rusticl = "MOCK_DRIVER_NAME=rusticl RUSTICL_ENABLE=";
  expect(with_drivers({MOCK_DRIVER}) + rusticl + " cltour-hello", 3,
         {"Set RUSTICL_ENABLE to radeonsi", "export"});
  expect(with_drivers({MOCK_DRIVER}) + rusticl + "amd cltour-hello", 3,
         {"for RUSTICL_ENABLE=amd", "radeonsi"});
  expect(on_pocl({MOCK_DRIVER}) + rusticl + " cltour-devices", 0, {"Set RUSTICL_ENABLE"});
}

TEST_F(Devices, WslWithoutAGpuGetsItsOwnAdvice) {
  write("root/dev/dxg", "");
  expect(on_pocl() + "cltour-devices --system-root root", 0, {"This is WSL", "1 problem(s)"});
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
  EXPECT_EQ(json(on_pocl() + command).at("problems").size(), 0U);

  add("0000:01:00.0", "0x030200", "0x10de");
  const bool offered = contains(json("cltour-devices")["devices"].dump(), "NVIDIA");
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
