#include "support/picture/picture_file.hpp"

namespace cltour {
namespace {

constexpr std::size_t max_file_mib = 1024, max_pixels = 250'000'000;

// A camera saves its sensor's rows as they are, and notes in EXIF how it was held: 1 is upright.
// EXIF is a small TIFF file, whose first table has twelve bytes for each entry.
std::size_t orientation_in(std::string_view exif) {
  const auto number = [exif](std::size_t start, std::size_t bytes) {
    std::size_t value = 0;
    for (std::size_t i = 0; i < bytes && start + bytes <= exif.size(); ++i)
      value = value << 8 | (exif[start + (exif[0] == 'M' ? i : bytes - 1 - i)] & 0xFFU);
    return value;
  };
  constexpr std::size_t orientation_tag = 0x112, long_type = 4;
  const std::size_t table = number(4, 4);
  for (std::size_t i = 0; i < number(table, 2); ++i) {
    const std::size_t entry = table + 2 + 12 * i;
    if (number(entry, 2) == orientation_tag)
      return number(entry + 8, number(entry + 2, 2) == long_type ? 4 : 2);
  }
  return 1;
}

Bitmap upright(Bitmap stored, std::size_t orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const auto is_among = [&](std::string_view digits) {
    return contains(digits, std::to_string(orientation));
  };
  const bool transposed = is_among("5678");
  const bool from_right = is_among("2378"), from_bottom = is_among("3467");

  Bitmap turned{stored.width, stored.height, std::vector<Pixel>(stored.pixels.size())};
  if (transposed) std::swap(turned.width, turned.height);
  for (std::size_t row = 0; row < stored.height; ++row) {
    for (std::size_t column = 0; column < stored.width; ++column) {
      const std::size_t x = from_right ? stored.width - 1 - column : column;
      const std::size_t y = from_bottom ? stored.height - 1 - row : row;
      turned.pixels[transposed ? x * turned.width + y : y * turned.width + x] =
          stored.pixels[row * stored.width + column];
    }
  }
  return turned;
}

PictureFile decode(std::string_view bytes, const cl::Device& device) {
  if (bytes.starts_with("\x89PNG")) return decode_png(bytes, device);
  if (bytes.starts_with("\xFF\xD8")) return decode_jpeg(bytes, device);
  if (bytes.empty()) throw bad_input("it is empty");
  throw bad_input("it is neither PNG nor JPEG, whatever its name says: save it as one of those");
}

}  // namespace

void check_picture_size(std::size_t width, std::size_t height, const cl::Device& device) {
  const auto past = [&](const std::string& limit) {
    return bad_input("{} by {} pixels are past {}", width, height, limit);
  };
  const std::size_t pixels = width * height;
  if (pixels > max_pixels) throw past(fmt::format("the limit of {} pixels", max_pixels));

  const std::size_t widest = device.getInfo<CL_DEVICE_IMAGE2D_MAX_WIDTH>();
  const std::size_t tallest = device.getInfo<CL_DEVICE_IMAGE2D_MAX_HEIGHT>();
  if (width > widest || height > tallest)
    throw past(fmt::format("the device's limit of {} by {}", widest, tallest));

  // The longest filter has a source, two images of floats, and a result.
  const auto plain = static_cast<double>(pixels * sizeof(Pixel));
  check_buffers_fit({plain, 2 * plain, 2 * plain, plain}, device,
                    fmt::format("a picture of {} by {} pixels", width, height));
}

PictureFile read_picture(const std::string& file, const cl::Device& device) {
  const std::string bytes = read_bytes(file, max_file_mib);
  try {
    PictureFile read = decode(bytes, device);
    read.picture = upright(std::move(read.picture), orientation_in(read.exif));
    check_picture_size(read.picture.width, read.picture.height, device);
    return read;
  } catch (const Error& error) {
    throw bad_input("cannot read {}: {}", file, error.what());
  }
}

}  // namespace cltour
