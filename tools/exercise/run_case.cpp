// One launch of the reader's kernel, and what it did to its buffers.
#include <set>

#include "grader.hpp"

namespace cltour::exercise {
namespace {

using Bytes = std::vector<unsigned char>;

// Data in the middle of a buffer that is otherwise full of sentinels.
class GuardedBuffer {
 public:
  GuardedBuffer(const cl::Context& context, const Bytes& data, std::uint32_t sentinel, bool margins)
      : margin_(margins ? 1 << 18 : 0), size_(data.size()) {
    before_ = Input(std::vector<std::uint32_t>(divide_up(2 * margin_ + size_, 4), sentinel)).bytes;
    before_.resize(2 * margin_ + size_);
    std::memcpy(&before_[margin_], data.data(), size_);
    whole_ = buffer_from(context, before_);
    const cl_buffer_region region{margin_, size_};
    buffer = margins ? whole_.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region) : whole_;
  }

  // Returns the data as it is now, and notes any damage around it.
  Bytes read(const cl::CommandQueue& queue, Outcome& outcome) const {
    Bytes after(before_.size());
    queue.enqueueReadBuffer(whole_, CL_TRUE, 0, after.size(), after.data());
    Bytes data(size_);
    std::memcpy(data.data(), &after[margin_], size_);
    std::memcpy(&after[margin_], &before_[margin_], size_);
    outcome.wrote_outside = outcome.wrote_outside || after != before_;
    return data;
  }

  cl::Buffer buffer;

 private:
  std::size_t margin_, size_;
  Bytes before_;
  cl::Buffer whole_;
};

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
      kernel void poison(volatile local uint* memory, uint count, uint garbage) {
        for (uint i = 0; i < count; ++i) memory[i] = garbage;
      })");
    program.build("");
    return new cl::Kernel(program, "poison");
  }();
  set_args(*kernel, cl::Local(count * sizeof(cl_uint)), count, poison_bits);
  const std::size_t units = queue.getInfo<CL_QUEUE_DEVICE>().getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
  queue.enqueueNDRangeKernel(*kernel, cl::NullRange, 512 * units, 1);
  queue.finish();
}

Outcome run_case(const Case& test, const cl::CommandQueue& queue, cl::Kernel& kernel,
                 bool margins) {
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  std::vector<std::pair<const Argument*, GuardedBuffer>> buffers;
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
      // The two kinds of sentinel differ, so that copying one onto the other shows.
      const std::uint32_t sentinel =
          std::holds_alternative<Input>(argument) ? poison_bits : unwritten_bits;
      buffers.emplace_back(
          &argument, GuardedBuffer(context, first_contents(argument, test), sentinel, margins));
      kernel.setArg(index++, buffers.back().second.buffer);
    }
  }
  queue.enqueueNDRangeKernel(kernel, test.offset ? cl::NDRange(test.offset) : cl::NullRange,
                             to_range(round_up(test.items, test.local)), to_range(test.local));

  Outcome outcome{test};
  for (const auto& [argument, guarded] : buffers) {
    const Bytes bytes = guarded.read(queue, outcome);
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
