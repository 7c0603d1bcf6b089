#pragma once

#include "sandbox.hpp"

/// For cltour-run. The device's roofs are already known, as 10 GB/s and 100 GFLOP/s.
class RunFixture : public Sandbox {
 protected:
  void SetUp() override {
    NEEDS_REWRITER();
    const cl::Device device = select_device();
    const std::string driver =
        fmt::format("{}, {} compute units", device.getInfo<CL_DRIVER_VERSION>(),
                    device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());
    roofs_file = "cache/cltour" / cache_file_for("roofs", device).filename();
    write(roofs_file, json_text({{"format_version", 1},
                                 {"driver", driver},
                                 {"bandwidth_gb_s", 10},
                                 {"peak_gflops", 100}}));
  }

  const std::string habit = "cltour-run \"$SOURCE/tests/tools/kernels/habits.cl\" ";
  const std::string add_one = habit + "add_one --global 4 ";
  std::string roofs_file;
};
