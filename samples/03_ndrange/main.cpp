// Lesson 3: the NDRange. Each work-item records its ids, and the host checks and draws them.
#include "ndrange.hpp"

std::vector<Item> record(const cl::CommandQueue& queue, cl::Kernel& kernel, const Launch& launch) {
  // The local size must divide the global size, so round that up. The extra items are padding.
  const cltour::Size padded = cltour::round_up(launch.global, launch.local);

  // A record that no work-item writes stays at work_dim 0, which fails the check.
  std::vector<Item> items(cltour::product(padded));
  const cl::Buffer records = cltour::buffer_from(queue.getInfo<CL_QUEUE_CONTEXT>(), items);

  cl_uint4 wanted{{1, 1, 1, 1}};
  for (std::size_t d = 0; d < launch.global.size(); ++d) {
    wanted.s[d] = static_cast<cl_uint>(launch.global[d]);
  }
  kernel.setArg(0, records);
  kernel.setArg(1, wanted);

  // An empty size becomes cl::NullRange: no offset, or a local size of the runtime's choice.
  const cl::NDRange offset = cltour::to_range(launch.offset);
  const cl::NDRange global = cltour::to_range(padded);
  const cl::NDRange local = cltour::to_range(launch.local);
  queue.enqueueNDRangeKernel(kernel, offset, global, local);

  queue.enqueueReadBuffer(records, CL_TRUE, 0, cltour::bytes_of(items), items.data());
  return items;
}

int main(int argc, char** argv) try {
  const Options options = parse_options(argc, argv);
  const cl::Device device = cltour::select_device(options.device);
  for (const Launch& launch : options.launches) {
    cltour::check_local_size(launch.local, device);
    check_launch(launch);
  }

  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  const cl::Program program = cltour::build_program(context, options.kernel("ndrange.cl"));
  cl::Kernel kernel = cltour::make_kernel(program, "record");

  std::vector<Recording> recordings;
  for (const Launch& launch : options.launches) {
    // A kernel that needs many registers has a lower limit than its device.
    cltour::check_local_size(launch.local, device, kernel);
    const std::vector<Item> items = record(queue, kernel, launch);
    recordings.push_back({launch, items, check_items(launch, items)});
  }
  return report(device, recordings, options);
} catch (...) {
  return cltour::report_failure();
}
