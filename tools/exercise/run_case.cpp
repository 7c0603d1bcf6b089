// One launch of the reader's kernel, and what it did to its buffers.
#include <atomic>
#include <set>

#include "grader.hpp"

namespace cltour::exercise {
namespace {

using Words = std::vector<std::uint32_t>;

template <typename T>
std::vector<T> contents(const cl::CommandQueue& queue, const cl::Buffer& buffer) {
  std::vector<T> values(buffer.getInfo<CL_MEM_SIZE>() / sizeof(T));
  queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes_of(values), values.data());
  return values;
}

cl::Buffer make_buffer(const cl::Context& context, const Argument& argument, const Case& test) {
  if (const auto* input = std::get_if<Input>(&argument)) return buffer_from(context, input->bytes);
  if (std::holds_alternative<OutputCount>(argument)) return buffer_from(context, Words(1));
  const std::uint32_t first = std::get<Output>(argument).counters ? 0 : unwritten_bits;
  return buffer_from(context, Words(test.expected.size(), first));
}

// Each float that was expected moves to its expected place. The others fill the gaps.
Words in_expected_order(const Words& words, const std::vector<Expected>& expected) {
  std::multiset<std::uint32_t> unplaced(words.begin(), words.end());
  Words ordered;
  std::vector<std::size_t> gaps;
  for (const Expected& element : expected) {
    ordered.push_back(std::bit_cast<std::uint32_t>(static_cast<float>(element.value)));
    if (const auto found = unplaced.find(ordered.back()); found != unplaced.end()) {
      unplaced.erase(found);
    } else {
      gaps.push_back(ordered.size() - 1);
    }
  }
  for (const std::size_t gap : gaps) ordered[gap] = unplaced.extract(unplaced.begin()).value();
  return ordered;
}

void judge_output(Words words, const Output& output, Outcome& outcome) {
  if (output.any_order) words = in_expected_order(words, outcome.test.expected);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::uint32_t bits = words[i];
    const double value = output.counters ? static_cast<double>(bits) : std::bit_cast<float>(bits);
    const bool right = outcome.test.expected[i].matches(value);
    outcome.values.push_back(value);
    outcome.cells.push_back(right                    ? Cell::right
                            : bits == unwritten_bits ? Cell::unwritten
                                                     : Cell::wrong);
  }
}

// Where the kernel runs on our own cores, only the time that those really gave it counts.
void watch(const std::stop_token& stop, const std::function<bool()>& has_begun, double limit_s,
           bool on_our_cores) {
  // Not every driver tells when a launch begins, so the wait for that has an end.
  for (const Stopwatch wait; !has_begun() && wait.ms() < 30'000 && !stop.stop_requested();)
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  const Stopwatch wall;
  const std::clock_t cpu = std::clock();
  while (limit_s > 0 && !stop.stop_requested()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    const double cpu_s = static_cast<double>(std::clock() - cpu) / CLOCKS_PER_SEC;
    if (wall.ms() < 1000 * limit_s || (on_our_cores && cpu_s < limit_s)) continue;
    std::fflush(stdout);
    std::_Exit(out_of_time);
  }
}

}  // namespace

void poison_local_memory(const cl::CommandQueue& queue) {
  constexpr cl_uint count = 4096;  // 16 KiB, which every device has.
  static cl::Kernel* const kernel = [&] {
    // cltour-check does not search a kernel with an atomic and a fence for races. Searching this
    // one would take longer than all the rest, and minutes on rusticl.
    const cl::Program program(queue.getInfo<CL_QUEUE_CONTEXT>(), R"(
      kernel void cltour_poison(volatile local uint* memory, uint count, uint garbage) {
        for (uint i = 0; i < count; ++i) memory[i] = garbage;
        atomic_xchg(memory, garbage);
        mem_fence(CLK_LOCAL_MEM_FENCE);
      })");
    program.build("");
    return new cl::Kernel(program, "cltour_poison");
  }();
  set_args(*kernel, cl::Local(count * sizeof(cl_uint)), count, poison_bits);
  const std::size_t units = queue.getInfo<CL_QUEUE_DEVICE>().getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
  queue.enqueueNDRangeKernel(*kernel, cl::NullRange, 512 * units, 1);
  queue.finish();
}

Outcome run_case(const Case& test, const cl::CommandQueue& queue, cl::Kernel& kernel,
                 std::size_t time_limit_s) {
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  std::vector<std::pair<const Argument*, cl::Buffer>> buffers;
  std::vector<cl::Image2D> images;
  cl_uint index = 0;
  for (const Argument& argument : test.arguments) {
    if (const auto* number = std::get_if<cl_uint>(&argument)) {
      kernel.setArg(index++, *number);
    } else if (const auto* floats = std::get_if<LocalFloats>(&argument)) {
      kernel.setArg(index++, cl::Local(floats->per_item * product(test.local) * sizeof(float)));
    } else if (const auto* image = std::get_if<InputImage>(&argument)) {
      std::vector<cl_uchar> channels = image->channels;
      images.emplace_back(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                          cl::ImageFormat(CL_RGBA, CL_UNORM_INT8), image->width, image->height, 0,
                          channels.data());
      kernel.setArg(index++, images.back());
    } else {
      buffers.emplace_back(&argument, make_buffer(context, argument, test));
      kernel.setArg(index++, buffers.back().second);
    }
  }
  // The checker builds its copy of the kernel in the call below, and PoCL compiles again after it.
  const bool on_our_cores = device_kind(queue.getInfo<CL_QUEUE_DEVICE>()) != "GPU";
  cl::Event launch;
  std::atomic<bool> is_enqueued = false;
  const auto has_begun = [&] {
    return is_enqueued &&
           (!on_our_cores || launch.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() <= CL_RUNNING);
  };
  const std::jthread watchdog(watch, has_begun, static_cast<double>(time_limit_s), on_our_cores);
  queue.enqueueNDRangeKernel(kernel, test.offset ? cl::NDRange(test.offset) : cl::NullRange,
                             to_range(round_up(test.items, test.local)), to_range(test.local),
                             nullptr, &launch);
  is_enqueued = true;

  Outcome outcome{.test = test, .reads = buffers.size()};
  for (const auto& [argument, buffer] : buffers) {
    if (const auto* output = std::get_if<Output>(argument)) {
      judge_output(contents<std::uint32_t>(queue, buffer), *output, outcome);
    } else if (const auto* input = std::get_if<Input>(argument)) {
      outcome.changed_input |= contents<unsigned char>(queue, buffer) != input->bytes;
    } else if (const cl_uint count = contents<cl_uint>(queue, buffer)[0];
               count != test.expected.size()) {
      outcome.wrong_count = count;
    }
  }
  return outcome;
}

}  // namespace cltour::exercise
