#include "oclgrind.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/os/process.hpp"
#include "support/verify/oclgrind_log.hpp"

namespace cltour::check {
namespace {

constexpr std::size_t longest_log = std::size_t{64} << 20;

// Oclgrind looks at stray bytes to decide whether an image function's result is set. It takes the
// result of atom_or as set, so this header passes each word through that.
constexpr const char* image_header = R"(
int __attribute__((overloadable)) atom_or(volatile private int*, int);
#define CLTOUR_SET(call) ({ \
  __typeof__(call) cltour_value = call; \
  private int* cltour_words = (private int*)&cltour_value; \
  for (uint cltour_i = 0; cltour_i < sizeof cltour_value / 4; ++cltour_i) \
    cltour_words[cltour_i] = atom_or(cltour_words + cltour_i, 0); \
  cltour_value; })
)";

// Returns the build option that includes it.
std::string write_image_header(const std::filesystem::path& file) {
  // For some versions of OpenCL C, Oclgrind's own header would come after this one.
  std::string text =
      fmt::format("#if !defined(_OPENCL_H_) && __has_include({0})\n#include {0}\n#endif{1}",
                  "\"/remapped/opencl-c.h\"", image_header);
  for (const char* function :
       {"read_imagef", "read_imagei", "read_imageui", "get_image_width", "get_image_height",
        "get_image_depth", "get_image_dim", "get_image_array_size", "get_image_channel_order",
        "get_image_channel_data_type"})
    text += fmt::format("#define {0}(...) CLTOUR_SET({0}(__VA_ARGS__))\n", function);
  replace_file(file, text);
  return fmt::format(" -include \"{}\"", file.string());
}

// The `oclgrind` command would put its library in front of ours, so we use its driver instead.
std::filesystem::path find_oclgrind_driver() {
  const std::filesystem::path prefix = find_program("oclgrind").parent_path().parent_path();
  for (const char* libraries : {"lib/oclgrind", "lib", "lib64"}) {
    auto driver = prefix / libraries / "liboclgrind-rt-icd.so";
    if (!prefix.empty() && std::filesystem::exists(driver)) return driver;
  }
  throw Error(Failure::system,
              "--kernels needs Oclgrind, which is not installed (sudo apt install oclgrind)");
}

Explanation explain_kernel_error(const OclgrindError& error) {
  switch (error.kind) {
    case OclgrindError::Kind::divergence:
      return {error.what, "every work-item of a group must reach the same barrier.",
              "move the barrier out of the branch, and return only after it."};
    case OclgrindError::Kind::data_race:
      return {error.what, "two work-items use the same bytes, one writes, and nothing orders them.",
              "give each element one owner, or use an atomic; within a group, a barrier will do."};
    case OclgrindError::Kind::uninitialized:
      return {error.what,
              "private variables, local memory and new buffers start with any contents.",
              "give the variable or the memory a value before it is read."};
    case OclgrindError::Kind::invalid_access:
      return {error.what,
              "the address is outside the buffer or the array, or its flags forbid the access.",
              "check the index, also for the work-items that pad the last group; and that the "
              "buffer's size was given in bytes."};
    default:
      return {error.what, "OpenCL leaves the result undefined.", "change the line shown."};
  }
}

Diagnosis report_kernel_error(const OclgrindError& error) {
  Diagnosis report{.kind = "kernel", .count = 1, .text = explain_kernel_error(error)};
  report.variant = error.what;
  report.details = error.details;
  report.second.call = "clEnqueueNDRangeKernel";
  report.second.kernel = error.kernel;
  report.second.site = error.places.empty() ? "an unknown line" : error.places.back().site;
  if (!error.places.empty() && error.places.front().site != report.second.site) {
    report.first = report.second;
    report.first.site = error.places.front().site;
  }
  return report;
}

}  // namespace

Oclgrind::Oclgrind(const std::filesystem::path& folder) {
  replace_file(folder / "oclgrind.icd", find_oclgrind_driver().string() + '\n');
  // Each context of each process opens the log afresh, which would empty a plain file.
  const std::filesystem::path log = folder / "log";
  if (mkfifo(log.c_str(), 0600) == 0) log_pipe_ = open(log.c_str(), O_RDWR | O_CLOEXEC);
  if (log_pipe_ < 0) throw errno_error("cannot make " + log.string());

  setenv("OCL_ICD_VENDORS", (folder / "").c_str(), 1);
  unsetenv("OCL_ICD_FILENAMES");
  unsetenv("CLTOUR_DEVICE");
  setenv("OCLGRIND_LOG", log.c_str(), 1);
  // The optimizer would remove a read of an unset variable, and merge lines.
  const char* chosen = std::getenv("OCLGRIND_BUILD_OPTIONS");
  const std::string options =
      (chosen ? chosen : unoptimized_for_oclgrind) + write_image_header(folder / "images.h");
  setenv("OCLGRIND_BUILD_OPTIONS", options.c_str(), 1);
  setenv("OCLGRIND_DATA_RACES", "1", 0);
  setenv("OCLGRIND_UNINITIALIZED", "1", 0);
  setenv("OCLGRIND_MAX_ERRORS", "100000", 0);

  reader_ = std::jthread([this](const std::stop_token& stop) {
    std::array<char, 65536> block{};
    while (true) {
      const bool is_last_look = stop.stop_requested();
      pollfd input{log_pipe_, POLLIN};
      const ssize_t size =
          poll(&input, 1, 20) > 0 ? read(log_pipe_, block.data(), block.size()) : 0;
      if (size > 0 && log_.size() < longest_log) log_.append(block.data(), size);
      if (is_last_look && (size <= 0 || log_.size() >= longest_log)) break;
    }
  });
}

Oclgrind::~Oclgrind() {
  stop_reading();
  close(log_pipe_);
}

void Oclgrind::stop_reading() {
  reader_.request_stop();
  if (reader_.joinable()) reader_.join();
}

void Oclgrind::add_findings(Journals& journals) {
  stop_reading();
  if (log_.size() >= longest_log) journals.not_modelled.insert("Oclgrind's log past 64 MiB");
  for (const OclgrindError& error : parse_oclgrind_log(log_)) {
    if (error.ends_launch() || error.kind == OclgrindError::Kind::too_many)
      journals.not_modelled.insert("some of what kernels did, as Oclgrind says: " + error.what);
    if (!error.kernel.empty() && error.kind != OclgrindError::Kind::unsupported)
      journals.add(report_kernel_error(error));
  }
}

}  // namespace cltour::check
