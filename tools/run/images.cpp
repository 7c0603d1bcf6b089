#include "images.hpp"

#include <regex>
#include <set>

#include "support/picture/picture_file.hpp"

namespace cltour::run {
namespace {

struct Order {
  std::string_view name;
  cl_uint code;
  std::vector<int> channels;  ///< Where each stands among red, green, blue and alpha.
};

const std::vector<Order> orders = {{"rgba", CL_RGBA, {0, 1, 2, 3}},
                                   {"bgra", CL_BGRA, {2, 1, 0, 3}},
                                   {"argb", CL_ARGB, {3, 0, 1, 2}},
                                   {"r", CL_R, {0}},
                                   {"a", CL_A, {3}},
                                   {"rg", CL_RG, {0, 1}},
                                   {"ra", CL_RA, {0, 3}},
                                   {"intensity", CL_INTENSITY, {0}},
                                   {"luminance", CL_LUMINANCE, {0}}};

struct Channel {
  std::string_view name;
  cl_uint code;
  NumberType type;
  double white;
};

constexpr std::array<Channel, 12> channels = {{{"unorm8", CL_UNORM_INT8, {'u', 1}, 255},
                                               {"unorm16", CL_UNORM_INT16, {'u', 2}, 65535},
                                               {"snorm8", CL_SNORM_INT8, {'i', 1}, 127},
                                               {"snorm16", CL_SNORM_INT16, {'i', 2}, 32767},
                                               {"uint8", CL_UNSIGNED_INT8, {'u', 1}, 255},
                                               {"uint16", CL_UNSIGNED_INT16, {'u', 2}, 65535},
                                               {"uint32", CL_UNSIGNED_INT32, {'u', 4}, 255},
                                               {"int8", CL_SIGNED_INT8, {'i', 1}, 127},
                                               {"int16", CL_SIGNED_INT16, {'i', 2}, 32767},
                                               {"int32", CL_SIGNED_INT32, {'i', 4}, 255},
                                               {"half", CL_HALF_FLOAT, {'f', 2}, 1},
                                               {"float", CL_FLOAT, {'f', 4}, 1}}};

struct SamplerWord {
  std::string_view name;
  std::size_t setting;
  cl_uint code;
};

constexpr std::array<SamplerWord, 8> sampler_words = {
    {{"nearest", 2, CL_FILTER_NEAREST},
     {"linear", 2, CL_FILTER_LINEAR},
     {"none", 1, CL_ADDRESS_NONE},
     {"clamp", 1, CL_ADDRESS_CLAMP},
     {"clamp-to-edge", 1, CL_ADDRESS_CLAMP_TO_EDGE},
     {"repeat", 1, CL_ADDRESS_REPEAT},
     {"mirrored-repeat", 1, CL_ADDRESS_MIRRORED_REPEAT},
     {"normalized", 0, CL_TRUE}}};

std::pair<Order, Channel> look_up(const std::vector<cl_uint>& format) {
  const auto order = std::ranges::find(orders, format[0], &Order::code);
  const auto channel = std::ranges::find(channels, format[1], &Channel::code);
  if (order == orders.end() || channel == channels.end())
    throw bad_input("the image format {:#x}, {:#x} is not supported", format[0], format[1]);
  return {*order, *channel};
}

// Such as "f" and "ui", from the calls of read_image and write_image with this first argument.
std::set<std::string> suffixes_used(const std::string& source, const std::string& argument) {
  const std::regex call(R"((?:read|write)_image(f|ui|i|h)\s*\(\s*)" + argument + R"(\b)");
  return {std::sregex_token_iterator(source.begin(), source.end(), call, 1), {}};
}

}  // namespace

std::vector<cl_uint> parse_image_format(std::string_view name) {
  for (const Order& order : orders) {
    for (const Channel& channel : channels) {
      if (name == image_format_name({order.code, channel.code})) return {order.code, channel.code};
    }
  }
  return {};
}

std::string image_format_name(const std::vector<cl_uint>& format) {
  const auto [order, channel] = look_up(format);
  return fmt::format("{}-{}", order.name, channel.name);
}

Element pixel_of(const std::vector<cl_uint>& format) {
  const auto [order, channel] = look_up(format);
  return Element::side_by_side(channel.type, order.channels.size());
}

std::vector<cl_uint> usual_format(const Kernel& kernel, const std::string& image, int bits) {
  const std::string source = kernel.rewriting["preprocessed"];
  std::set<std::string> suffixes = suffixes_used(source, image);
  if (suffixes.empty()) suffixes = suffixes_used(source, R"(\w+)");
  if (suffixes.size() > 1) {
    throw bad_input(
        "the source uses images in several ways, so put a format in front, such as rgba-unorm8: or "
        "rgba-uint8:");
  }
  if (suffixes.contains("i")) return {CL_RGBA, CL_SIGNED_INT32};
  if (suffixes.contains("ui")) return parse_image_format(fmt::format("rgba-uint{}", bits));
  return parse_image_format(bits == 32 ? "rgba-float" : fmt::format("rgba-unorm{}", bits));
}

bool is_picture_file(const std::filesystem::path& file) {
  return !is_one_of(lower_case(file.extension().string()), {".npy", ".csv", ".tsv", ".txt"});
}

Array read_picture_as(const std::string& file, const cl::Device& device, const Kernel& kernel,
                      const std::string& image, std::vector<cl_uint>& format) {
  const auto [picture, encoding, exif] = read_picture(file, device);
  if (format.empty()) format = usual_format(kernel, image, encoding.bits);
  const auto [order, channel] = look_up(format);
  Array array{pixel_of(format), {}, {picture.width, picture.height}};
  array.bytes.resize(picture.pixels.size() * array.element.size);
  for (std::size_t i = 0; i < array.count(); ++i) {
    const std::size_t each = order.channels.size();
    const double value = picture.pixels[i / each][order.channels[i % each]] * channel.white / 65535;
    channel.type.write(channel.type.kind == 'f' ? value : std::round(value),
                       &array.bytes[array.element.offset_at(i)]);
  }
  return array;
}

void write_png(const std::filesystem::path& file, const Array& pixels,
               const std::vector<cl_uint>& format) {
  const auto [order, channel] = look_up(format);
  const std::size_t each = order.channels.size();
  Bitmap picture{pixels.shape[0], product(pixels.shape) / pixels.shape[0]};
  picture.pixels.resize(product(pixels.shape), {0, 0, 0, 65535});
  for (std::size_t i = 0; i < pixels.count(); ++i) {
    const long double share = std::fmin(std::fmax(pixels.at(i) / channel.white, 0), 1);
    picture.pixels[i / each][order.channels[i % each]] =
        static_cast<cl_ushort>(std::lround(65535 * share));
  }
  replace_file(file, encode_png(picture, {.grey = each == 1,
                                          .alpha = std::ranges::count(order.channels, 3) > 0,
                                          .bits = channel.type.bytes == 2 ? 16 : 8}));
}

std::vector<cl_uint> parse_sampler(std::string_view text) {
  std::vector<cl_uint> settings = {CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST};
  for (const std::string_view name : split(text, ',')) {
    const auto word = std::ranges::find(sampler_words, name, &SamplerWord::name);
    if (word == sampler_words.end()) {
      std::vector<std::string> all(sampler_words.size());
      std::ranges::transform(sampler_words, all.begin(), &SamplerWord::name);
      throw bad_input("a sampler takes some of these, with commas between: {}", join(all, ", "));
    }
    settings[word->setting] = word->code;
  }
  return settings;
}

std::string sampler_text(const std::vector<cl_uint>& settings) {
  std::vector<std::string> words;
  for (const SamplerWord& word : sampler_words) {
    if (settings[word.setting] == word.code) words.emplace_back(word.name);
  }
  return join(words, ",");
}

}  // namespace cltour::run
