// Three ways to move data between host and device.
#include <cstring>

#include "overlap.hpp"

std::vector<Rate> measure_rates(const cl::CommandQueue& queue, Job& job) {
  const std::size_t bytes = job.input.values.size_bytes();
  const cl::Buffer buffer(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, bytes);
  const auto gb_s = [bytes](const auto& transfer) {
    return static_cast<double>(bytes) / 1e6 / cltour::warm_median(3, [&] {
             const cltour::Stopwatch stopwatch;
             transfer();
             return stopwatch.ms();
           });
  };
  const auto by_copying = [&](const std::string& name, void* host) {
    return Rate{name, gb_s([&] {
                  queue.enqueueWriteBuffer(buffer, CL_FALSE, 0, bytes, host);
                  queue.finish();
                }),
                gb_s([&] { queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, host); })};
  };

  // Mapping lends the buffer to the host, which then does the copy itself.
  std::vector<cl_uint> pageable(job.input.values.size());
  const auto by_mapping = [&](cl_map_flags flags) {
    void* mapped = queue.enqueueMapBuffer(buffer, CL_TRUE, flags, 0, bytes);
    if (flags == CL_MAP_READ) {
      std::memcpy(pageable.data(), mapped, bytes);
    } else {
      std::memcpy(mapped, pageable.data(), bytes);
    }
    queue.enqueueUnmapMemObject(buffer, mapped);
    queue.finish();
  };
  return {by_copying("pageable", pageable.data()),
          by_copying("pinned", job.output.values.data()),
          {"mapped", gb_s([&] { by_mapping(CL_MAP_WRITE_INVALIDATE_REGION); }),
           gb_s([&] { by_mapping(CL_MAP_READ); })}};
}
