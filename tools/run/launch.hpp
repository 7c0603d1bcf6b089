// One launch of a kernel, with nothing left to interpret. A reader's kernel may crash or never end,
// so this is handed to a copy of the command, in a file. The tracer captures a launch in this form.
#pragma once

#include "arrays.hpp"

namespace cltour::run {

/// A parameter's or an argument's kind. A null pointer is a `value`, and only an argument can be
/// the `same` as another.
enum class Kind { other, value, buffer, same, local, image, sampler };
NLOHMANN_JSON_SERIALIZE_ENUM(Kind, {{Kind::other, "other"},
                                    {Kind::value, "value"},
                                    {Kind::buffer, "buffer"},
                                    {Kind::same, "same"},
                                    {Kind::local, "local"},
                                    {Kind::image, "image"},
                                    {Kind::sampler, "sampler"}})

/// What one argument is set to.
struct Value {
  Kind kind = Kind::other;
  std::string file;             ///< The bytes of a value, a buffer or an image.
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

  /// The argument itself, unless it shares another's buffer.
  std::size_t owner_of(std::size_t argument) const {
    return values[argument].kind == Kind::same ? values[argument].same_as : argument;
  }
  std::size_t bytes_of(const Value& value) const {
    return value.size * (value.is_per_item ? product(local) : 1);
  }
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Launch, file, kernel, options, global, local, offset, values)

/// CBOR keeps a text's bytes, in whatever encoding.
void write_cbor(const std::filesystem::path& file, const nlohmann::json& document);
nlohmann::json read_cbor(const std::filesystem::path& file);

/// What a copy of the command does: `step` is "check", "once" or "time". It launches the kernel.
/// Unless that is for a check, it puts each result into the folder, under its argument's number.
void launch_from(const std::filesystem::path& folder, const cl::Device& device,
                 const std::string& step);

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
  Outcome once(const Launch& launch) const;
  Outcome time(const Launch& launch) const;
};

}  // namespace cltour::run
