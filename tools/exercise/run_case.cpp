// One launch of the reader's kernel, and what it did to its buffers.
#include <set>

#include "grader.hpp"

namespace cltour::exercise {
namespace {

using Bytes = std::vector<unsigned char>;

using Words = std::vector<std::uint32_t>;

Words words_of(const Bytes& bytes) {
  Words words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

Bytes first_contents(const Argument& buffer, const Case& test) {
  if (const auto* output = std::get_if<Output>(&buffer))
    return Input(Words(test.expected.size(), output->counters ? 0 : unwritten_bits)).bytes;
  if (std::holds_alternative<OutputCount>(buffer)) return Bytes(sizeof(cl_uint));
  return std::get<Input>(buffer).bytes;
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

}  // namespace

void poison_local_memory(const cl::CommandQueue& queue) {
  constexpr cl_uint count = 4096;  // 16 KiB, which every device has.
  static cl::Kernel* const kernel = [&] {
    const cl::Program program(queue.getInfo<CL_QUEUE_CONTEXT>(), R"(
      kernel void cltour_poison(volatile local uint* memory, uint count, uint garbage) {
        for (uint i = 0; i < count; ++i) memory[i] = garbage;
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
                 const Watch& watch) {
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
      Bytes channels = image->channels;
      images.emplace_back(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                          cl::ImageFormat(CL_RGBA, CL_UNORM_INT8), image->width, image->height, 0,
                          channels.data());
      kernel.setArg(index++, images.back());
    } else {
      buffers.emplace_back(&argument, buffer_from(context, first_contents(argument, test)));
      kernel.setArg(index++, buffers.back().second);
    }
  }
  // The checker builds its copy of the kernel during this call, so the watch begins after it. Until
  // then the gate holds the launch back, which some drivers would run inside the call.
  cl::UserEvent gate(context);
  const std::vector<cl::Event> waits = {gate};
  cl::Event launch;
  queue.enqueueNDRangeKernel(kernel, test.offset ? cl::NDRange(test.offset) : cl::NullRange,
                             to_range(round_up(test.items, test.local)), to_range(test.local),
                             &waits, &launch);
  const std::jthread watchdog = watch ? watch(launch) : std::jthread();
  gate.setStatus(CL_COMPLETE);

  Outcome outcome{.test = test, .reads = buffers.size()};
  for (const auto& [argument, buffer] : buffers) {
    Bytes bytes(buffer.getInfo<CL_MEM_SIZE>());
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes.size(), bytes.data());
    if (const auto* output = std::get_if<Output>(argument)) {
      judge_output(words_of(bytes), *output, outcome);
    } else if (std::holds_alternative<OutputCount>(*argument)) {
      if (words_of(bytes)[0] != test.expected.size()) outcome.wrong_count = words_of(bytes)[0];
    } else if (bytes != std::get<Input>(*argument).bytes) {
      outcome.changed_input = true;
    }
  }
  return outcome;
}

}  // namespace cltour::exercise
