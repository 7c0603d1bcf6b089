// Gets one program through the cache twice, then from SPIR-V, and checks each. The cache is a
// file among the user's own, so a second run finds it there.
#include <cstdlib>
#include <iostream>
#include <numeric>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "cltour/files.hpp"
#include "cltour/program.hpp"
#include "lesson.hpp"

namespace fs = std::filesystem;

// Never the current folder, which may be shared, or hold whatever came with a download.
static fs::path cache_folder() {
  for (const auto& [variable, below] :
       {std::pair{"LOCALAPPDATA", ""}, {"XDG_CACHE_HOME", ""}, {"HOME", ".cache"}}) {
    const char* top = std::getenv(variable);
    if (!top || !*top) continue;
    const fs::path parent = fs::path(top) / below;
    std::error_code shows_when_saving;
    fs::create_directories(parent, shows_when_saving);
    cltour::create_private_folder(parent / "cltour-lesson");
    return parent / "cltour-lesson";
  }
  throw cltour::Error(cltour::Failure::system, "there is no folder for the cache: set HOME");
}

// The key sees only the source, so that gets a checksum of each header which it includes.
static Recipe recipe_for(const cl::Context& context, const cl::Device& device, const char* file) {
  Recipe recipe{context, device, cltour::decode_text(cltour::read_bytes(file, 16), file),
                "-D ROUNDS=5"};
  const std::vector<fs::path> headers = cltour::included_files(file);
  if (headers.empty()) return recipe;
  for (const fs::path& header : headers)
    recipe.source += "\n// " + checksum_line(cltour::read_bytes(header, 16));
  // On PoCL, -I cannot name a folder with a space, so we go there.
  std::error_code shows_in_log;
  fs::current_path(fs::path(file).parent_path(), shows_in_log);
  recipe.options += " -I .";
  return recipe;
}

int main() try {
  const cl::Device device = cltour::select_device();
  const cl::Context context(device);
  std::cout << "Device: " << cltour::device_name(device) << '\n';

  std::vector<cl_uint> values(1024);
  std::iota(values.begin(), values.end(), 1);

  const fs::path file = cache_folder() / "stir.bin";
  const Recipe recipe = recipe_for(context, device, KERNEL_DIR "/stir.cl");
  bool right = true;
  for (int start = 0; start < 2; ++start) {
    const Cached cached = from_cache(recipe, file);
    std::cout << file.string() << " was " << cached.found
              << (cached.kept ? "\n" : ", and was not saved\n");
    right = right && run_stir(context, cached.program, values) == stir_on_host(values, 5);
  }

  if (takes_spirv(device)) {
    const cl::Program program =
        from_spirv(context, device, cltour::read_bytes(KERNEL_DIR "/stir.spv", 16));
    std::cout << "stir.spv was loaded\n";
    right = right && run_stir(context, program, values) == stir_on_host(values, spirv_rounds);
  } else {
    std::cout << "This device takes no SPIR-V\n";
  }
  std::cout << (right ? "Verified: every result matches" : "WRONG: a result differs from")
            << " the host's\n";
  return right ? 0 : 1;
} catch (const cl::Error& error) {
  std::cerr << "error: " << cltour::describe(error) << '\n';
  return 3;
} catch (const cltour::Error& error) {
  std::cerr << "error: " << error.what() << '\n';
  return static_cast<int>(error.failure());
}
