// Lesson 5: where the time goes. The device stamps each command four times.
#include "profiling.hpp"

Launch launch(const cl::CommandQueue& queue, const cl::Kernel& kernel, const std::string& name,
              const cl::NDRange& global, const cl::NDRange& local = cl::NullRange) {
  cl::Event event;
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, global, local, nullptr, &event);
  event.wait();  // The timestamps exist only once the command has finished.

  const cl_ulong queued = event.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>();
  const cl_ulong started = event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
  const cl_ulong ended = event.getProfilingInfo<CL_PROFILING_COMMAND_END>();
  return {name, cltour::ms_between(queued, started), cltour::ms_between(started, ended)};
}

// One launch says little: take the middle one of several.
Launch median_launch(const cl::CommandQueue& queue, const cl::Kernel& kernel,
                     const std::string& name, const cl::NDRange& global, const cl::NDRange& local) {
  std::vector<Launch> launches(5);
  for (Launch& one : launches) one = launch(queue, kernel, name, global, local);
  std::ranges::sort(launches, {}, &Launch::ran_ms);
  return launches[2];
}

int main(int argc, char** argv) try {
  const Options options = parse_options(argc, argv);
  const cltour::Stopwatch since_start;
  const cl::Device device = cltour::select_device(options.device);
  const std::size_t n = size_for(options, device);
  const cl::Context context(device);

  // Without this flag the queue records no timestamps.
  const cl::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);

  cl::Kernel kernel = build_polynomial(context, many_terms, options);
  Measurements measured{.set_up_ms = since_start.ms()};

  const std::vector<float> x = cltour::random_floats(n, 1);
  const std::vector<float> poison = cltour::poisoned(n);
  const std::size_t bytes = cltour::bytes_of(x);
  const cl::Buffer device_x = cltour::buffer_from(context, std::vector<float>(n));
  const cl::Buffer device_y = cltour::buffer_from(context, poison);
  cltour::set_args(kernel, device_x, device_y);

  // The first launch pays for work that the runtime put off.
  for (const char* name : {"first", "second", "third"}) {
    measured.repeats.push_back(launch(queue, kernel, name, cl::NDRange(n)));
  }

  // A write, a kernel and a read. None of the three calls waits for its command.
  std::vector<float> y = poison;
  cl::Event written, computed, read;
  const double t0 = cltour::host_ms();
  queue.enqueueWriteBuffer(device_x, CL_FALSE, 0, bytes, x.data(), nullptr, &written);
  const double t1 = cltour::host_ms();
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, n, cl::NullRange, nullptr, &computed);
  const double t2 = cltour::host_ms();
  queue.enqueueReadBuffer(device_y, CL_FALSE, 0, bytes, y.data(), nullptr, &read);
  const double t3 = cltour::host_ms();
  queue.finish();
  measured.finished = cltour::host_ms();
  measured.commands = {
      {"write", written, t0, t1}, {"kernel", computed, t1, t2}, {"read", read, t2, t3}};

  std::vector<float> expected(n);
  plain_loop(many_terms, x.data(), expected.data(), n);
  measured.verdicts.push_back(cltour::compare(y, expected, polynomial_roundings));

  // The same work in groups of different sizes. 0 stands for the runtime's own choice.
  const std::size_t limit = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device);
  for (const std::size_t local : {1, 4, 16, 64, 256, 0}) {
    if (local > limit || (local != 0 && n % local != 0)) continue;
    queue.enqueueWriteBuffer(device_y, CL_TRUE, 0, bytes, poison.data());
    measured.local_sizes.push_back(
        local == 0 ? median_launch(queue, kernel, "runtime's choice", n, cl::NullRange)
                   : median_launch(queue, kernel, std::to_string(local), n, local));
    queue.enqueueReadBuffer(device_y, CL_TRUE, 0, bytes, y.data());
    measured.verdicts.push_back(cltour::compare(y, expected, polynomial_roundings));
  }

  // A launch of one item is what clEnqueueTask was. Its time is the cost of any launch.
  measured.repeats.push_back(median_launch(queue, kernel, "one item only", 1, 1));

  measured.duels = duel_with_loop(queue, options);
  measured.errors = provoke_errors(queue);
  return report(device, measured, options);
} catch (...) {
  return cltour::report_failure();
}
