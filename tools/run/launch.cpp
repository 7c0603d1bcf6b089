#include "launch.hpp"

#include "support/os/process.hpp"

namespace cltour::run {
namespace {

namespace fs = std::filesystem;

std::array<std::size_t, 3> region_of(const Value& image) {
  return {image.shape[0], image.shape[1], image.shape.size() == 3 ? image.shape[2] : 1};
}

cl::Memory make_image(const cl::Context& context, const Value& value, std::string& pixels) {
  const cl::ImageFormat format(value.format[0], value.format[1]);
  const cl_mem_flags flags = CL_MEM_COPY_HOST_PTR | (value.is_written ? 0 : CL_MEM_READ_ONLY);
  const auto [width, height, depth] = region_of(value);
  if (value.shape.size() == 2)
    return cl::Image2D(context, flags, format, width, height, 0, pixels.data());
  return cl::Image3D(context, flags, format, width, height, depth, 0, 0, pixels.data());
}

// CLHPP has no class for an image of either kind, and a transfer needs only the handle.
cl::Image2D as_image(const cl::Memory& image) {
  return cl::Image2D(image(), true);
}

/// A launch's buffers, images and samplers on a device.
class Launcher {
 public:
  Launcher(const cl::CommandQueue& queue, cl::Kernel kernel, const Launch& launch);

  /// Puts back what a launch may have changed.
  void restore() const;
  /// Launches it and waits. Returns the milliseconds that it took.
  double run() const;
  std::string read(std::size_t argument) const;

 private:
  const cl::CommandQueue& queue_;
  cl::Kernel kernel_;
  const Launch& launch_;
  std::map<std::size_t, cl::Buffer> buffers_;
  std::map<std::size_t, cl::Memory> images_;
  std::vector<cl::Sampler> samplers_;
  std::map<std::size_t, std::string> written_;  ///< As they were at first.
};

Launcher::Launcher(const cl::CommandQueue& queue, cl::Kernel kernel, const Launch& launch)
    : queue_(queue), kernel_(std::move(kernel)), launch_(launch) {
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  for (cl_uint i = 0; i < launch.values.size(); ++i) {
    const Value& value = launch.values[i];
    std::string bytes = value.file.empty() ? "" : read_bytes(value.file, largest_array_mib);
    if (value.kind == Kind::value) kernel_.setArg(i, bytes.size(), bytes.data());
    if (value.kind == Kind::local) kernel_.setArg(i, cl::Local(launch.bytes_of(value)));
    if (value.kind == Kind::image)
      kernel_.setArg(i, images_[i] = make_image(context, value, bytes));
    if (value.kind == Kind::buffer)
      kernel_.setArg(i, buffers_[i] = {context, CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data()});
    if (value.kind == Kind::sampler) {
      kernel_.setArg(
          i, samplers_.emplace_back(context, value.format[0], value.format[1], value.format[2]));
    }
    if (value.is_written) written_[i] = std::move(bytes);
  }
  for (cl_uint i = 0; i < launch.values.size(); ++i) {
    if (launch.values[i].kind == Kind::same)
      kernel_.setArg(i, buffers_.at(launch.values[i].same_as));
  }
}

void Launcher::restore() const {
  for (const auto& [i, bytes] : written_) {
    if (buffers_.contains(i))
      queue_.enqueueWriteBuffer(buffers_.at(i), CL_TRUE, 0, bytes.size(), bytes.data());
    else
      queue_.enqueueWriteImage(as_image(images_.at(i)), CL_TRUE, {}, region_of(launch_.values[i]),
                               0, 0, bytes.data());
  }
  queue_.finish();
}

double Launcher::run() const {
  const Timer timer;
  cl::Event event;
  queue_.enqueueNDRangeKernel(kernel_, to_range(launch_.offset), to_range(launch_.global),
                              to_range(launch_.local), nullptr, &event);
  queue_.finish();
  return timer.ms(event, event);
}

std::string Launcher::read(std::size_t argument) const {
  const Value& value = launch_.values[argument];
  std::string bytes(value.size, '\0');
  if (buffers_.contains(argument))
    queue_.enqueueReadBuffer(buffers_.at(argument), CL_TRUE, 0, bytes.size(), bytes.data());
  else
    queue_.enqueueReadImage(as_image(images_.at(argument)), CL_TRUE, {}, region_of(value), 0, 0,
                            bytes.data());
  return bytes;
}

double median_launch_ms(const Launcher& launcher) {
  std::vector<double> times;
  for (const Stopwatch all; times.size() < 3 || (all.ms() < 250 && times.size() < 200);) {
    launcher.restore();
    times.push_back(launcher.run());
  }
  return median(times);
}

Outcome run_child(const Children& children, const Launch& launch, const std::string& step) {
  Outcome outcome;
  const fs::path folder = outcome.folder->path(), report = folder / "report";
  write_cbor(folder / "launch", launch);
  // The checker looks for the kernel's file among these words.
  std::vector<std::string> command = {executable_path(), "--step=" + step,
                                      "--device=" + children.device, folder,
                                      fs::absolute(launch.file)};
  if (step == "check") {
    command.insert(command.begin(), {executable_path().parent_path() / "cltour-check", "--report",
                                     report, "--suppressions", children.suppressions, "--"});
  }
  // A timing is of at least four launches.
  const std::size_t limit_s = children.time_limit_s * (step == "time" ? 4 : 1);
  const ProcessResult child =
      run_process(command, {.environment = {{"TMPDIR", folder}}, .time_limit_s = limit_s});
  outcome.printed = child.out;
  if (step == "check" && child.exit_code == static_cast<int>(Failure::bad_input))
    throw bad_input("{}", trim(child.err.substr(child.err.find(' '))));  // The suppressions.
  if (fs::exists(report)) outcome.check = Json::parse(read_bytes(report, 64));

  const nlohmann::json result =
      fs::exists(folder / "result") ? read_cbor(folder / "result") : nlohmann::json::object();
  outcome.ms = result.value("ms", 0.0);
  outcome.failure = result.value("failure", "");
  if (child.timed_out) {
    outcome.failure = fmt::format(
        "it had not ended after {} s. Look for a loop that never ends, or give a longer --timeout",
        limit_s);
  } else if (result.empty()) {
    const std::string_view last_words = split(trim(child.err), '\n').back();
    outcome.failure =
        fmt::format("it crashed ({})", child.signal.empty() ? last_words : child.signal);
  }
  return outcome;
}

}  // namespace

void write_cbor(const fs::path& file, const nlohmann::json& document) {
  std::string bytes;
  nlohmann::json::to_cbor(document, bytes);
  replace_file(file, bytes);
}

nlohmann::json read_cbor(const fs::path& file) {
  return nlohmann::json::from_cbor(read_bytes(file, 1024));
}

void launch_from(const fs::path& folder, const cl::Device& device, const std::string& step) try {
  const Launch launch = read_cbor(folder / "launch");
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);
  const Launcher launcher(
      queue, make_kernel(build_program(context, launch.file, launch.options), launch.kernel),
      launch);
  launcher.run();
  for (std::size_t i = 0; step != "check" && i < launch.values.size(); ++i) {
    if (launch.values[i].is_written) replace_file(folder / std::to_string(i), launcher.read(i));
  }
  // What the kernel prints is wanted only once.
  if (!std::freopen("/dev/null", "w", stdout)) throw errno_error("cannot open /dev/null");
  write_cbor(folder / "result", {{"ms", step == "time" ? median_launch_ms(launcher) : 0}});
} catch (const cl::Error& error) {
  write_cbor(folder / "result", {{"failure", describe(error)}});
} catch (const Error& error) {
  write_cbor(folder / "result", {{"failure", error.what()}});
}

Outcome Children::check(const Launch& launch) const {
  const Progress progress("checking the first launch");
  return run_child(*this, launch, "check");
}

Outcome Children::once(const Launch& launch) const {
  return run_child(*this, launch, "once");
}

Outcome Children::time(const Launch& launch) const {
  return run_child(*this, launch, "time");
}

}  // namespace cltour::run
