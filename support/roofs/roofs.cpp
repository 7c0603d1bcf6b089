#include "support/roofs/roofs.hpp"

namespace cltour {
namespace {

namespace fs = std::filesystem;

constexpr int chains = 12, steps = 512, roofs_format_version = 1;
constexpr float factor = 1 + 1.0F / 512;

// Times a kernel that turns `in` into `expected`, and has one more argument.
std::pair<double, Verdict> time_and_check(const cl::CommandQueue& queue, cl::Kernel kernel,
                                          const cl::NDRange& global, const cl::NDRange& local,
                                          const std::vector<float>& in, auto last_argument,
                                          const std::vector<float>& expected, double roundings) {
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  std::vector<float> out = poisoned(in.size());
  const cl::Buffer device_in = buffer_from(context, in), device_out = buffer_from(context, out);
  set_args(kernel, device_in, device_out, last_argument);
  const double ms =
      median_ms(queue, [&] { queue.enqueueNDRangeKernel(kernel, cl::NullRange, global, local); });
  queue.enqueueReadBuffer(device_out, CL_TRUE, 0, bytes_of(out), out.data());
  Verdict verdict = compare(out, expected, roundings);
  verdict.text.insert(0, kernel.getInfo<CL_KERNEL_FUNCTION_NAME>() + ": ");
  return {ms, verdict};
}

// The steps make a geometric series, so the host need not take them one by one.
float after_multiply_adds(float x) {
  static const double growth = std::pow(double{factor}, steps);
  const double mean_start = x + (chains - 1) / 2.0;
  return static_cast<float>(chains * (mean_start * growth + (growth - 1) / (factor - 1.0)));
}

cl_uint vector_width(const cl::CommandQueue& queue) {
  return queue.getInfo<CL_QUEUE_DEVICE>().getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>();
}

cl::Kernel build_multiply_adds(const cl::CommandQueue& queue, const fs::path& kernels) {
  const cl_uint width = vector_width(queue);
  const std::string options = fmt::format("-D VECTOR=float{} -D CHAINS={} -D STEPS={}",
                                          width == 1 ? "" : std::to_string(width), chains, steps);
  return make_kernel(
      build_program(queue.getInfo<CL_QUEUE_CONTEXT>(), kernels / "multiply_adds.cl", options),
      "multiply_adds");
}

std::pair<Work, Verdict> measure_arithmetic(const cl::CommandQueue& queue, const cl::Kernel& kernel,
                                            std::size_t side) {
  const std::vector<float> in =
      random_floats(std::max<std::size_t>(std::bit_floor(side * side / 64), 16), 1);
  std::vector<float> sums(in.size());
  std::ranges::transform(in, sums.begin(), after_multiply_adds);
  const auto [ms, verdict] = time_and_check(queue, kernel, in.size() / vector_width(queue),
                                            cl::NullRange, in, factor, sums, 1100);
  const auto floats = static_cast<double>(in.size());
  return {{"multiply_adds", 8 * floats, 2 * chains * steps * floats, ms}, verdict};
}

std::optional<Roofs> load_roofs(const fs::path& file, const std::string& driver) try {
  const Json saved = Json::parse(read_bytes(file, 1));
  const Roofs roofs{saved.at("bandwidth_gb_s"), saved.at("peak_gflops")};
  const bool is_ours =
      saved.at("format_version") == roofs_format_version && saved.at("driver") == driver;
  return is_ours && roofs.gb_s > 0 && roofs.gflops > 0 ? std::optional(roofs) : std::nullopt;
} catch (const std::exception&) {
  return {};  // It is only a cache.
}

}  // namespace

std::size_t side_for_roofs(const cl::CommandQueue& queue, const fs::path& kernels) {
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  const cl::Kernel kernel = build_multiply_adds(queue, kernels);
  const std::size_t enough = device_kind(device) == "GPU" ? 8192 : 4096;
  const cl_ulong room = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>() / 2 / sizeof(float);
  std::size_t side = 32;
  while (side < enough && 4 * side * side <= room &&
         measure_arithmetic(queue, kernel, side).first.ms < 30)
    side *= 2;
  return side;
}

std::pair<Work, Verdict> measure_copy(const cl::CommandQueue& queue, const fs::path& kernels,
                                      std::size_t floats) {
  const cl::Kernel kernel =
      make_kernel(build_program(queue.getInfo<CL_QUEUE_CONTEXT>(), kernels / "copy.cl"), "copy");
  const std::size_t group = fitting_group(kernel, queue.getInfo<CL_QUEUE_DEVICE>(), 256)[0];
  const std::vector<float> in = random_floats(floats, 1);
  const auto [ms, verdict] = time_and_check(queue, kernel, round_up(floats / 4 + 3, group), group,
                                            in, static_cast<cl_uint>(floats), in, 0);
  // Each float is read once and written once, and both count.
  return {{"copy", 8 * static_cast<double>(floats), 0, ms}, verdict};
}

MeasuredRoofs measure_roofs(const cl::CommandQueue& queue, const fs::path& kernels,
                            std::size_t side) {
  const Progress progress("measuring the device's roofs");
  const auto [copy, copied] = measure_copy(queue, kernels, side * side);
  const auto [arithmetic, computed] =
      measure_arithmetic(queue, build_multiply_adds(queue, kernels), side);
  return {copy, arithmetic, first_wrong({copied, computed})};
}

Roofs cached_roofs(const cl::CommandQueue& queue, const fs::path& kernels) {
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  const fs::path file = cache_file_for("roofs", device);
  const std::string driver =
      fmt::format("{}, {} compute units", device.getInfo<CL_DRIVER_VERSION>(),
                  device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());
  if (const std::optional<Roofs> saved = load_roofs(file, driver)) return *saved;

  // They are kept for good, and a busy machine can only lower them. So the best of three counts.
  const std::size_t side = side_for_roofs(queue, kernels);
  Roofs best;
  for (int round = 0; round < 3; ++round) {
    const MeasuredRoofs measured = measure_roofs(queue, kernels, side);
    if (!measured.verdict.correct)
      throw Error(Failure::system, "the roofs cannot be measured. In " + measured.verdict.text);
    best = {std::max(best.gb_s, measured.roofs().gb_s),
            std::max(best.gflops, measured.roofs().gflops)};
  }
  try {
    fs::create_directories(file.parent_path());
    replace_file(file, json_text({{"format_version", roofs_format_version},
                                  {"driver", driver},
                                  {"bandwidth_gb_s", best.gb_s},
                                  {"peak_gflops", best.gflops}}));
  } catch (const std::runtime_error& error) {
    note(fmt::format("the roofs will be measured again next time: {}", error.what()));
  }
  return best;
}

}  // namespace cltour
