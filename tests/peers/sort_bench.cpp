// Lesson 14's sort beside std::sort and Boost.Compute's: sort_bench [COUNT...]
// All get the same random keys, already in place. The two on the device take turns.
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/container/vector.hpp>

#include <random>

#include "lesson.hpp"
#include "support/support.hpp"

using namespace cltour;

int main(int argc, char** argv) try {
  pin_pocl_threads();
  const cl::Device device = select_device();
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  Scanner scanner = make_scanner(queue, KERNEL_DIR "/scan");
  boost::compute::command_queue boost_queue(queue());
  fmt::print("Device: {}\n", device_name(device));

  Table table;
  for (const char* argument : argc > 1 ? std::vector<const char*>(argv + 1, argv + argc)
                                       : std::vector{"100000", "1000000", "16000000"}) {
    std::vector<cl_uint> keys(parse_number(argument, 1)), result(keys.size());
    std::ranges::generate(
        keys, [random = std::mt19937(1)]() mutable { return static_cast<cl_uint>(random()); });
    std::vector<cl_uint> sorted = keys;
    const Stopwatch host;
    std::ranges::sort(sorted);
    const double host_ms = host.ms();

    const cl::Buffer buffer = buffer_from(context, keys);
    const boost::compute::buffer boost_buffer(buffer());
    const auto first = boost::compute::make_buffer_iterator<cl_uint>(boost_buffer);
    const auto time = [&](const auto& sort) {
      queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes_of(keys), keys.data());
      queue.finish();
      const Stopwatch stopwatch;
      sort();
      queue.finish();
      const double ms = stopwatch.ms();
      queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes_of(result), result.data());
      if (result != sorted) throw std::runtime_error("a sort is wrong");
      return ms;
    };
    std::vector<double> ours, theirs;
    for (int round = 0; round < 9; ++round) {
      ours.push_back(time([&] { enqueue_sort(scanner, buffer, keys.size(), 32); }));
      theirs.push_back(
          time([&] { boost::compute::sort(first, first + std::ssize(keys), boost_queue); }));
    }
    table.push_back({{"", keys.size(), "keys"},
                     {"", median(ours), "ours, ms", "{:.3f}"},
                     {"", median(theirs), "Boost.Compute, ms", "{:.3f}"},
                     {"", median(theirs) / median(ours), "ratio", "{:.2f}"},
                     {"", host_ms, "std::sort, ms", "{:.1f}"}});
  }
  fmt::print("{}", format_table(table));
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
