// A kernel that reads an image through a sampler.
#include "exercise.hpp"

namespace cltour::exercise {
namespace {

enum class Border { repeat, black };

double grey_at(const InputImage& image, double x, double y, Border border) {
  const double column = std::clamp(x, 0.0, static_cast<double>(image.width - 1));
  const double row = std::clamp(y, 0.0, static_cast<double>(image.height - 1));
  if (border == Border::black && (column != x || row != y)) return 0;
  const std::size_t pixel =
      static_cast<std::size_t>(row) * image.width + static_cast<std::size_t>(column);
  const cl_uchar* rgb = &image.channels[4 * pixel];
  return (rgb[0] + rgb[1] + rgb[2]) / (3 * 255.0);
}

// As CLK_FILTER_LINEAR does it. A pixel's own colour lies at its centre.
double blended_at(const InputImage& image, double x, double y, Border border) {
  const double left = std::floor(x - 0.5), top = std::floor(y - 0.5);
  const auto along = [&](double row) {
    return std::lerp(grey_at(image, left, row, border), grey_at(image, left + 1, row, border),
                     x - 0.5 - left);
  };
  return std::lerp(along(top), along(top + 1), y - 0.5 - top);
}

Case resize_case(const Size& size) {
  InputImage image{size[0], size[1]};
  for (const float random : random_floats(4 * size[0] * size[1], 1))
    image.channels.push_back(static_cast<cl_uchar>(128 + 127.99F * random));
  const std::size_t width = size[2], height = size[3];
  const double step_x = static_cast<double>(image.width) / static_cast<double>(width);
  const double step_y = static_cast<double>(image.height) / static_cast<double>(height);
  // A GPU's sampler may keep only 8 bits of each weight.
  const auto roughly = [](double grey) {
    return Expected{.value = grey, .magnitude = 1, .constant_error = 0x1p-7};
  };

  std::vector<Expected> out, corner, nearest, black_border;
  for (std::size_t row = 0; row < height; ++row) {
    for (std::size_t column = 0; column < width; ++column) {
      const double x = (static_cast<double>(column) + 0.5) * step_x;
      const double y = (static_cast<double>(row) + 0.5) * step_y;
      out.push_back(roughly(blended_at(image, x, y, Border::repeat)));
      corner.push_back(roughly(blended_at(image, x - step_x / 2, y - step_y / 2, Border::repeat)));
      nearest.push_back(roughly(grey_at(image, std::floor(x), std::floor(y), Border::repeat)));
      black_border.push_back(roughly(blended_at(image, x, y, Border::black)));
    }
  }
  const std::vector<Expected> last_pixel(out.size(), out.back());
  return {.name = fmt::format("{}x{} to {}x{}", image.width, image.height, width, height),
          .arguments = {image, Output{}, as_uint(width), as_uint(height)},
          .items = {width, height},
          .local = {8, 8},
          .expected = out,
          .columns = width,
          .wrong_answers = {
              {corner,
               "the picture is read at each pixel's corner. Its centre is half a pixel further."},
              {nearest,
               "each result is the nearest pixel, with nothing blended. That takes "
               "CLK_FILTER_LINEAR, and float coordinates."},
              {black_border,
               "black is blended in at the border. CLK_ADDRESS_CLAMP does that, and "
               "CLK_ADDRESS_CLAMP_TO_EDGE does not."},
              {last_pixel, "every result is the last pixel. Normalized coordinates end at 1."}}};
}

const Registration resize_exercise({
    .number = 11,
    .name = "resize",
    .goal = "resize an image with a sampler",
    .lesson = "16_images",
    .parameters = {"read_only image2d_t in", "global float* out", "uint width", "uint height"},
    // The input's width and height, then the output's.
    .sizes = {{4, 4, 8, 8},
              {16, 16, 16, 16},
              {5, 3, 24, 8},
              {1, 1, 1, 1},
              {7, 7, 13, 13},
              {23, 31, 5, 19},
              {67, 41, 131, 97}},
    .make_case = resize_case,
    .hints = {"Declare a sampler_t in the kernel. It joins three choices with |: the coordinates, "
              "what lies past the border, and the filter.",
              "This format is read with read_imagef, which gives a float4 from 0 to 1. Normalized "
              "coordinates run from 0 to 1 too.",
              "The centre of output pixel x lies at (x + 0.5f) / width."},
});

}  // namespace
}  // namespace cltour::exercise
