#include "journal_file.hpp"

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <span>
#include <utility>

namespace cltour::intercept {
namespace {

struct Frame {
  std::uintptr_t address = 0;
  const char* file = nullptr;
  std::uintptr_t offset = 0;
};

int look_in_module(dl_phdr_info* module, std::size_t /*size*/, void* data) {
  Frame& frame = *static_cast<Frame*>(data);
  frame.offset = frame.address - module->dlpi_addr;
  for (const auto& segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
    if (segment.p_type == PT_LOAD && frame.offset - segment.p_vaddr < segment.p_memsz)
      frame.file = *module->dlpi_name ? module->dlpi_name : "/proc/self/exe";
  }
  return frame.file ? 1 : 0;
}

}  // namespace

JournalFile::JournalFile(const char* folder_variable) {
  const char* folder = std::getenv(folder_variable);
  path_ = std::string(folder ? folder : "/dev/null") + "/" + std::to_string(getpid()) + "-XXXXXX";
  if (const int file = mkostemp(path_.data(), O_CLOEXEC); file >= 0) close(file);
}

// Opened each time: a program may close descriptors that it does not know.
void* JournalFile::extend(std::size_t size) {
  const auto end = static_cast<off_t>(std::exchange(size_, size_ + size));
  const int file = open(path_.c_str(), O_RDWR | O_CLOEXEC);
  void* mapped = MAP_FAILED;
  if (file >= 0 && (errno = posix_fallocate(file, end, static_cast<off_t>(size))) == 0)
    mapped = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, end);
  if (mapped == MAP_FAILED && !std::exchange(has_failed_, true))
    std::perror(TOOL_NAME ": what this process does cannot be recorded");
  if (file >= 0) close(file);
  return mapped == MAP_FAILED ? std::calloc(size, 1) : mapped;
}

nlohmann::json frames_of(const Site& site) {
  auto frames = nlohmann::json::array();
  for (void* address : site.frames) {
    if (!address) break;
    // dladdr would wait for a library's constructor, which may be waiting for the process's lock.
    Frame frame{reinterpret_cast<std::uintptr_t>(address) - 1};
    if (dl_iterate_phdr(look_in_module, &frame) == 0) continue;
    std::error_code ignored;
    frames.push_back({{"module", std::filesystem::canonical(frame.file, ignored).string()},
                      {"offset", frame.offset}});
  }
  if (!site.script.empty()) frames.push_back({{"script", site.script}});
  return frames;
}

std::string as_text(const nlohmann::json& record) {
  return record.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace cltour::intercept
