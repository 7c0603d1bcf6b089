// Which step, with which tile sizes.
#include "gemm/steps.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "cltour/program.hpp"
#include "gemm/plan.hpp"

namespace cltour::gemm {
namespace {

std::map<std::string, Grid> launches_of(const Layout& layout) {
  if (!layout.packing) return {{"multiply", layout.grid}};
  return {{"multiply", layout.grid}, {"pack_a", layout.packing->a}, {"pack_b", layout.packing->b}};
}

}  // namespace

unsigned compute_capability(const cl::Device& device) {
  const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
  if (extensions.find("cl_nv_device_attribute_query") == std::string::npos) return 0;
  return 10 * device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>() +
         device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV>();
}

std::size_t largest_group(const Layout& layout) {
  std::size_t items = 1;
  for (const auto& [name, grid] : launches_of(layout))
    items = std::max(items, grid.local[0] * grid.local[1]);
  return items;
}

const Step& step_named(std::string_view name) {
  const auto found = std::ranges::find(steps(), name, &Step::name);
  if (found != steps().end()) return *found;
  throw Error(Failure::bad_input, fmt::format("there is no kernel named '{}'", name));
}

std::vector<Parameters> fitting_parameters(const Step& step, const cl::Device& device) {
  const std::vector<std::size_t> most = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  std::vector<Parameters> all = step.candidates(device);
  std::erase_if(all, [&](const Parameters& parameters) {
    const Layout layout = step.layout(parameters);
    return layout.local_bytes > device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>() ||
           std::ranges::any_of(launches_of(layout), [&](const auto& launch) {
             const auto [x, y] = launch.second.local;
             return x > most[0] || y > most[1] ||
                    x * y > device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>();
           });
  });
  return all;
}

std::string reason_against(const Step& step, const cl::Device& device) {
  if (step.made_for == DeviceKind::cpu && device_kind(device) == "GPU") {
    return "for CPUs: groups of one item would leave a GPU idle";
  }
  if (step.made_for == DeviceKind::tensor_cores && compute_capability(device) < 80) {
    return "needs an NVIDIA GPU of compute capability 8.0 or later";
  }
  if (fitting_parameters(step, device).empty()) {
    return "needs larger work-groups or more local memory than this device has";
  }
  return {};
}

void check_groups(const cl::Program& program, const Layout& layout, const cl::Device& device) {
  for (const auto& [name, grid] : launches_of(layout)) {
    const std::size_t limit =
        make_kernel(program, name).getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device);
    if (grid.local[0] * grid.local[1] <= limit) continue;
    throw Error(Failure::unsupported,
                fmt::format("needs groups of {} items, and CL_KERNEL_WORK_GROUP_SIZE is {}",
                            grid.local[0] * grid.local[1], limit));
  }
}

void build_variant(const Variant& variant, const cl::CommandQueue& queue,
                   const std::filesystem::path& kernel_folder) {
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  const cl::Program program = build_kernels(queue.getInfo<CL_QUEUE_CONTEXT>(), device,
                                            kernel_folder, variant.step->name, variant.parameters);
  check_groups(program, variant.step->layout(variant.parameters), device);
}

Variant choose(const Step& step, const cl::CommandQueue& queue,
               const std::filesystem::path& kernel_folder, const Tuning& tuning) {
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  if (const std::string reason = reason_against(step, device); !reason.empty())
    throw Error(Failure::unsupported, reason);
  std::vector<Parameters> candidates = fitting_parameters(step, device);
  if (tuning.contains(step.name)) candidates.insert(candidates.begin(), tuning.at(step.name));
  for (std::size_t i = 0;; ++i) {
    try {
      build_variant({&step, candidates[i]}, queue, kernel_folder);
      return {&step, candidates[i]};
    } catch (const Error& error) {
      if (error.failure() == Failure::system || i + 1 == candidates.size()) throw;
    }
  }
}

Variant choose_best(const cl::CommandQueue& queue, const std::filesystem::path& kernel_folder,
                    const Tuning& tuning) {
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  for (auto step = steps().rbegin(); step + 1 != steps().rend(); ++step) {
    if (!reason_against(*step, device).empty()) continue;
    if (step->made_for == DeviceKind::cpu && device_kind(device) == "accelerator") continue;
    try {
      return choose(*step, queue, kernel_folder, tuning);
    } catch (const Error& error) {
      if (error.failure() != Failure::unsupported) throw;
    }
  }
  return choose(steps().front(), queue, kernel_folder, tuning);
}

void check_tuning(const Tuning& tuning, const cl::Device& device) {
  for (const auto& [name, parameters] : tuning) {
    const auto known = name == "cpu-direct" ? cpu_direct_candidates(target_for(device))
                                            : fitting_parameters(step_named(name), device);
    if (std::ranges::count(known, parameters) > 0) continue;
    throw Error(Failure::bad_input, fmt::format("its parameters for {} are not valid", name));
  }
}

std::string format_parameters(const Parameters& parameters, std::string_view prefix) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : parameters) {
    parts.push_back(fmt::format("{}{}={}", prefix, name, value));
  }
  return fmt::format("{}", fmt::join(parts, " "));
}

}  // namespace cltour::gemm
