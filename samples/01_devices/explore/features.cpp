#include "features.hpp"

#include "lesson.hpp"

namespace {

// These queries came after OpenCL 1.2, so the headers hide their names from us.
constexpr cl_device_info svm_capabilities = 0x1053;
constexpr cl_device_info il_version = 0x105B;
constexpr cl_device_info max_num_sub_groups = 0x105C;
constexpr cl_device_info non_uniform_work_group_support = 0x1065;
constexpr cl_device_info work_group_collective_functions_support = 0x1068;
constexpr cl_bitfield svm_coarse_grain_buffer = 1, svm_fine_grain_buffer = 2,
                      svm_fine_grain_system = 4;

// A device that is older than the query refuses it, which means "none".
template <typename T>
T ask(const cl::Device& device, cl_device_info query) {
  T answer{};
  try {
    device.getInfo(query, &answer);
  } catch (const cl::Error&) {
    return T{};
  }
  return answer;
}

}  // namespace

std::vector<Feature> features_of(const cl::Device& device) {
  const std::vector<std::string> extensions = extensions_of(device);
  const auto lists = [&](const char* name) { return std::ranges::count(extensions, name) > 0; };
  const auto svm = ask<cl_bitfield>(device, svm_capabilities);
  // OpenCL C 2.0 demands two features that 3.0 made optional. Only 3.0 has queries for them.
  const bool has_c_2 = device.getInfo<CL_DEVICE_OPENCL_C_VERSION>().starts_with("OpenCL C 2.");
  // Sub-groups began as extensions. Since 2.1 a driver may have them and list none.
  const bool sub_groups = ask<cl_uint>(device, max_num_sub_groups) > 0 ||
                          lists("cl_khr_subgroups") || lists("cl_intel_subgroups");
  // OpenCL 3.1 requires shuffles, so its devices need not list their extension.
  const bool shuffles =
      device.getInfo<CL_DEVICE_VERSION>() >= "OpenCL 3.1" || lists("cl_khr_subgroup_shuffle");
  return {
      {"images", "images", device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() != 0},
      {"double", "double", lists("cl_khr_fp64")},
      {"half", "half", lists("cl_khr_fp16")},
      {"non_uniform_groups", "non-uniform groups",
       has_c_2 || ask<cl_bool>(device, non_uniform_work_group_support) != 0},
      {"sub_groups", "sub-groups", sub_groups},
      {"shuffles", "shuffles", shuffles},
      {"work_group_functions", "work-group functions",
       has_c_2 || ask<cl_bool>(device, work_group_collective_functions_support) != 0},
      {"spirv", "SPIR-V", cltour::contains(ask<std::string>(device, il_version), "SPIR-V")},
      {"svm_coarse_grained", "coarse-grained SVM", (svm & svm_coarse_grain_buffer) != 0},
      {"svm_fine_grained", "fine-grained SVM", (svm & svm_fine_grain_buffer) != 0},
      {"svm_system", "system SVM", (svm & svm_fine_grain_system) != 0},
  };
}
