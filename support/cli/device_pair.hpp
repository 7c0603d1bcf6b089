// Two devices to work with, on whatever the machine has.
#pragma once

#include <CL/opencl.hpp>

#include <array>
#include <string>
#include <vector>

#include "support/report/report.hpp"

namespace cltour {

enum class Pairing { shared_context, cross_platform, sub_devices, one_device };

struct DevicePair {
  Pairing pairing = Pairing::one_device;
  std::array<cl::Device, 2> devices;
};

/// `both` is "A,B", each as select_device takes it. If it is empty, `first` selects the first
/// device, and the second is one of another kind, else any other but Oclgrind. Failing that, the
/// pair is what `split_in_two` makes of the first.
DevicePair pair_devices(const std::string& both, const std::string& first,
                        std::array<cl::Device, 2> (*split_in_two)(cl::Device));

/// Names the two, also as the JSON members `pairing` and `devices`.
void show_pair(Report& report, const DevicePair& pair);

}  // namespace cltour
