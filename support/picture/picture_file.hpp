// PNG and JPEG files, through libpng and libjpeg.
#pragma once

#include <map>

#include "support/support.hpp"

namespace cltour {

/// Red, green, blue and alpha, each from 0 to 65535.
using Pixel = std::array<cl_ushort, 4>;

/// Row after row, from the top.
struct Bitmap {
  std::size_t width = 0, height = 0;
  std::vector<Pixel> pixels;
};

/// How a file stores its pixels. The result is saved in the same way.
struct Encoding {
  bool grey = false, alpha = false;
  int bits = 8;
  // These two say which colours the numbers stand for. They are passed on, and never applied.
  std::string icc_profile;
  std::map<std::string, std::string> colour_chunks;
};

struct PictureFile {
  Bitmap picture;
  Encoding encoding;
  std::string exif;
};

/// Goes by the file's contents, not its name, and turns the picture upright. Throws an Error if the
/// file is damaged, or the picture too large for us or for the device.
PictureFile read_picture(const std::string& file, const cl::Device& device);

/// Throws an Error, with the limit, if a picture of this size is past it.
void check_picture_size(std::size_t width, std::size_t height, const cl::Device& device);

/// These check the size before they make room for the pixels.
PictureFile decode_png(std::string_view bytes, const cl::Device& device);
PictureFile decode_jpeg(std::string_view bytes, const cl::Device& device);

std::string encode_png(const Bitmap& picture, const Encoding& encoding);

}  // namespace cltour
