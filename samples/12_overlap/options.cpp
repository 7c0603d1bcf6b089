#include "overlap.hpp"

using namespace cltour;

Options parse_options(int argc, char** argv) {
  Options options;
  CommandLine command_line(
      "cltour-overlap", "Hides transfers behind kernels, with three queues.",
      {"cltour-overlap", "cltour-overlap --size 512 --chunks 32 --work 1000 --trace trace.json"});
  command_line.common(options, Draws::timeline);
  command_line.count("--size", options.mib, "MiB of data (default 256 on a GPU, else 16)");
  command_line.count("--chunks", options.chunks, "Pieces that the data is cut into", 4096);
  command_line.count("--work", options.work,
                     "Multiply-adds an element (default: as long as a transfer)", 1000000);
  command_line.parse(argc, argv);
  pin_pocl_threads();
  return options;
}

std::size_t element_count(const Options& options, const cl::Device& device) {
  if (options.mib == 0 && is_simulator(device)) return 4096;
  const std::size_t largest = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>() >> 20;
  const std::size_t usual =
      std::min<std::size_t>(device_kind(device) == "GPU" ? 256 : 16, largest / 2);
  const std::size_t mib = options.mib != 0 ? options.mib : usual;

  // The input, the output, and the device's copy for each of the two versions.
  const std::string what = fmt::format("a size of {} MiB", mib);
  check_buffers_fit(std::vector<double>(4, static_cast<double>(mib << 20)), device, what);
  const std::size_t count = (mib << 20) / sizeof(cl_uint);
  if (count > max_extent)
    throw Error(Failure::bad_input,
                what + " is past the limit of 8191 MiB, which 32-bit indices set");
  return count;
}
