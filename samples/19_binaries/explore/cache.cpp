// Where the command keeps its binaries, and what it says about them.
#include "cache.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cctype>
#include <csignal>

#include "support/support.hpp"

using namespace cltour;
namespace fs = std::filesystem;

namespace {

// A file for each device, so that two devices do not keep replacing each other's.
fs::path cache_file(const fs::path& folder, const cl::Device& device) {
  std::string name = device_name(device).substr(0, 100);
  std::ranges::replace_if(
      name, [](unsigned char c) { return !std::isalnum(c); }, '-');
  return folder / ("stir-" + name + ".bin");
}

// The lesson's portable test takes root for the owner of everything.
bool has_another_owner(const fs::path& file) {
  struct stat facts = {};
  return stat(file.c_str(), &facts) == 0 && facts.st_uid != geteuid();
}

void prepare_folder(const fs::path& folder) {
  std::error_code shows_when_saving;
  fs::path above;
  for (const fs::path& part : folder) create_private_folder(above /= part);
  // Another command may have made our own folder, under a umask that lets the group write.
  if (folder == default_cache_folder() && !has_another_owner(folder))
    fs::permissions(folder, fs::perms::group_write, fs::perm_options::remove, shows_when_saving);
}

}  // namespace

fs::path default_cache_folder() {
  return user_folder("XDG_CACHE_HOME", ".cache");
}

Cached use_cache(const Report& report, const Recipe& recipe, const fs::path& folder) {
  std::signal(SIGXFSZ, SIG_IGN);  // Past a size limit, let the write fail and be cleared away.
  prepare_folder(folder);
  const fs::path file = cache_file(folder, recipe.device);
  protect_input("the saved binary", file);
  Cached cached = has_another_owner(folder) || has_another_owner(file)
                      ? Cached{.program = from_source(recipe), .found = "unsafe"}
                      : from_cache(recipe, file);
  report.say("The saved binary was {}, so the program was {}.", cached.found,
             cached.found == "fresh" ? "loaded" : "compiled");
  if (cached.kept) report.say("It is in {}", file.string());
  if (!cached.kept) note(fmt::format("the binary could not be saved as {}", file.string()));
  if (cached.found == "unsafe") {
    note(
        "a binary is code, so it and its folder must be yours, and writable by nobody else "
        "(chmod go-w)");
  }
  return cached;
}
