// From return addresses to the user's line, past the libraries that wrap OpenCL.
#include <map>

#include "debug_info.hpp"
#include "launcher.hpp"

namespace cltour::intercept {
namespace {

constexpr std::array wrapper_sources = {"/usr/include/",   "/usr/local/include/",
                                        "/include/c++/",   "/opencl.hpp",
                                        "/cl2.hpp",        "/cl.hpp",
                                        "/boost/",         "/viennacl/",
                                        "/include/vexcl/", "/include/cltour/"};
constexpr std::array wrapper_namespaces = {
    "cl::", "boost::",  "viennacl::", "vex::",      "clblast::",
    "cv::", "cltour::", "std::",      "__gnu_cxx::"};
constexpr std::array wrapper_libraries = {"libclblast", "libclBLAS",   "libclFFT",
                                          "libopencv_", "libafopencl", "libstdc++"};
// Past one of these, no frame is the user's call either.
constexpr std::array not_the_users = {"python", "libpython", "libc.so", "libjvm", "libffi"};

bool starts_with_any(std::string_view text, const auto& starts) {
  return std::ranges::any_of(starts, [&](const char* start) { return text.starts_with(start); });
}

// A template's name starts with its return type.
bool is_wrapper_function(std::string_view function) {
  const std::string_view name = function.substr(0, function.find_first_of("(<"));
  return starts_with_any(name.substr(name.rfind(' ') + 1), wrapper_namespaces);
}

struct Place {
  std::string text;
  bool is_wrapper = false;
};

// One return address is several places if calls were inlined.
std::vector<Place> places_at(const std::string& module, std::uint64_t offset) {
  const std::string library = std::filesystem::path(module).filename();
  const bool in_wrapper = starts_with_any(library, wrapper_libraries);
  const auto [function, lines] = locate(module, offset);
  std::vector<Place> places;
  for (const std::string& line : lines) {
    const auto is_in = [&text = line](const char* part) { return contains(text, part); };
    places.push_back({line, in_wrapper || std::ranges::any_of(wrapper_sources, is_in)});
  }
  if (!places.empty()) return places;
  std::string text = fmt::format("{}+{:#x}", library, offset);
  if (!function.empty() && !contains(library, ".so"))
    text = fmt::format("{} ({})", function.substr(0, function.find('(', 1)), text);
  return {{text, in_wrapper || is_wrapper_function(function)}};
}

}  // namespace

CallSite find_call_site(const Json& frames) {
  static std::map<std::pair<std::string, std::uint64_t>, std::vector<Place>> resolved;
  std::vector<std::string> wrappers;
  const std::string script = frames.empty() ? "" : frames.back().value("script", "");
  for (const Json& frame : frames) {
    if (frame.contains("script")) break;
    const std::string module = frame.at("module");
    const std::uint64_t offset = frame.at("offset");
    const std::string library = std::filesystem::path(module).filename();
    if (library.starts_with("libOpenCL")) continue;
    if (starts_with_any(library, not_the_users) && !wrappers.empty()) break;
    const auto [entry, is_new] = resolved.try_emplace({module, offset});
    if (is_new) entry->second = places_at(module, offset);
    for (const Place& place : entry->second) {
      // Under a script, a place with no line is in some package's library.
      if (!place.is_wrapper && (script.empty() || !contains(place.text, "+0x")))
        return {place.text, wrappers};
      wrappers.push_back(place.text);
    }
  }
  if (!script.empty()) return {script, wrappers};
  return {wrappers.empty() ? "an unknown place" : wrappers.back(), wrappers};
}

}  // namespace cltour::intercept
