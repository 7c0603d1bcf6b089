// From return addresses to lines of source, by way of addr2line.
#include <map>

#include "check.hpp"
#include "support/os/process.hpp"

namespace cltour::check {
namespace {

bool is_wrapper(std::string_view function, std::string_view place) {
  for (const char* header : {"/opencl.hpp", "/cl2.hpp", "/cl.hpp", "/include/c++/"}) {
    if (contains(place, header)) return true;
  }
  return function.starts_with("cl::") || contains(function.substr(0, function.find('(')), " cl::");
}

// Empty if the address is in a wrapper and nowhere else.
std::string resolve(const std::string& module, std::int64_t offset) {
  const std::string library = std::filesystem::path(module).filename();
  if (library.starts_with("libOpenCL")) return {};
  const std::string address = fmt::format("{:#x}", offset);
  // A function and a place for the address, then for each call that was inlined round it.
  const std::string answer = run_process({"addr2line", "-Cfi", "-e", module, address}).out;
  const std::vector<std::string_view> lines = split(trim(answer), '\n');
  if (lines.size() < 2) return fmt::format("{}+{}", library, address);
  for (std::size_t i = 0; i + 1 < lines.size(); i += 2) {
    const std::string_view function = lines[i];
    const std::string_view place = lines[i + 1].substr(0, lines[i + 1].find(" (discriminator"));
    if (is_wrapper(function, place)) continue;
    if (!contains(place, "?") && !place.ends_with(":0")) return std::string(place);
    // In a stripped library, addr2line names the nearest exported function, which misleads.
    if (function == "??" || contains(library, ".so")) return fmt::format("{}+{}", library, address);
    return fmt::format("{} ({}+{})", function.substr(0, function.find('(', 1)), library, address);
  }
  return {};
}

}  // namespace

std::string call_site(const Json& frames) {
  static std::map<std::pair<std::string, std::int64_t>, std::string> resolved;
  if (frames.is_null()) return {};
  for (const Json& frame : frames) {
    const std::string module = frame.at("module");
    const std::int64_t offset = frame.at("offset");
    const auto [entry, is_new] = resolved.try_emplace({module, offset});
    if (is_new) entry->second = resolve(module, offset);
    if (!entry->second.empty()) return entry->second;
  }
  return "an unknown place";
}

}  // namespace cltour::check
