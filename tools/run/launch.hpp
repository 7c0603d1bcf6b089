// One launch of a kernel, with nothing left to interpret. A reader's kernel may crash or never end,
// so this is handed to a copy of the command, in a file. The tracer captures a launch in this form.
#pragma once

#include "support/matrix/npy.hpp"
#include "support/support.hpp"

namespace cltour::run {

/// No file or buffer may be larger.
constexpr std::size_t largest_array_mib = 2048;

/// A scalar, a vector, a struct or a pixel, as the numbers that it holds.
struct Element {
  struct Number {
    std::size_t offset = 0;
    NumberType type;
    bool operator==(const Number&) const = default;
  };
  std::size_t size = 1;
  std::vector<Number> numbers;

  bool operator==(const Element&) const = default;

  static Element side_by_side(NumberType type, std::size_t count);
  /// Numbers of one type with no padding, as NumPy has them.
  bool is_plain() const { return *this == side_by_side(numbers[0].type, numbers.size()); }
  /// For an array of these, whose numbers are counted straight through.
  NumberType type_at(std::size_t i) const { return numbers[i % numbers.size()].type; }
  std::size_t offset_at(std::size_t i) const {
    return i / numbers.size() * size + numbers[i % numbers.size()].offset;
  }
};

struct Array {
  Element element;
  std::string bytes;
  Size shape;  ///< In elements, with dimension 0 first.

  std::size_t count() const { return bytes.size() / element.size * element.numbers.size(); }
  long double at(std::size_t i) const {
    return element.type_at(i).read(&bytes[element.offset_at(i)]);
  }
  /// The shortest text that reads back as that number.
  std::string text_at(std::size_t i) const;
};

/// What one argument is set to.
struct Value {
  /// "bytes", "buffer" or "image", whose contents are in `file`; or "local", "sampler" or "same".
  std::string kind;
  std::string file;
  std::size_t size = 0;         ///< In bytes.
  bool is_per_item = false;     ///< Local memory of so many bytes for each item of a group.
  std::size_t same_as = 0;      ///< The argument whose buffer this one shares.
  std::vector<cl_uint> format;  ///< As clCreateImage or clCreateSampler takes it.
  Size shape;
  bool is_written = false;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Value, kind, file, size, is_per_item, same_as, format, shape,
                                   is_written)

struct Launch {
  std::string file, kernel, options;
  Size global, local, offset;
  std::vector<Value> values;

  std::size_t bytes_of(const Value& value) const {
    return value.size * (value.is_per_item ? product(local) : 1);
  }
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Launch, file, kernel, options, global, local, offset, values)

/// CBOR keeps a text's bytes, in whatever encoding.
void write_cbor(const std::filesystem::path& file, const nlohmann::json& document);
nlohmann::json read_cbor(const std::filesystem::path& file);

/// A launch's buffers, images and samplers on a device.
class Launcher {
 public:
  /// Sets the kernel's first arguments.
  Launcher(const cl::CommandQueue& queue, cl::Kernel kernel, const Launch& launch);

  /// Puts back what a launch may have changed.
  void restore() const;
  /// Launches it and waits. Returns the milliseconds that it took.
  double run() const;
  std::string read(std::size_t argument) const;

 private:
  const cl::CommandQueue& queue_;
  cl::Kernel kernel_;
  const Launch& launch_;
  std::map<std::size_t, cl::Buffer> buffers_;
  std::map<std::size_t, cl::Memory> images_;
  std::vector<cl::Sampler> samplers_;
  std::map<std::size_t, std::string> written_;  ///< As they were at first.
};

/// What the copy of the command does. It launches the kernel once. If `is_timed`, it puts each
/// result into the folder, under its argument's number, and then times more launches.
void launch_from(const std::filesystem::path& folder, const cl::Device& device, bool is_timed);

/// What came of that.
struct Outcome {
  std::string failure;  ///< Empty if it ended well.
  std::unique_ptr<TemporaryFolder> folder = std::make_unique<TemporaryFolder>();
  std::string printed;
  double ms = 0;
  Json check;  ///< The report of cltour-check.
};

struct Children {
  std::string device;  ///< As for --device.
  std::size_t time_limit_s = 0;
  std::string suppressions = "/dev/null";

  Outcome check(const Launch& launch) const;
  Outcome time(const Launch& launch) const;
};

}  // namespace cltour::run
