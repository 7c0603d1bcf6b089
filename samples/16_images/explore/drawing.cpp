#include "images.hpp"

using namespace cltour;

namespace {

constexpr double stage_size = 200, stage_gap = 40;
constexpr std::size_t patch_side = 10;

// Red, green and blue from 0 to 255, at a place given in heights from the top left corner.
std::array<double, 3> scene_at(double x, double y) {
  if (std::hypot(x - 1.05, y - 0.22) < 0.13) return {250, 215, 70};  // The sun.
  if (std::abs(x - 0.42) < 0.07 && y > 0.6 && y < 0.85) return {70, 45, 30};
  if (std::abs(x - 0.5) < 0.25 && y > 0.48 && y < 0.85) return {245, 240, 225};
  if (std::abs(x - 0.5) < (y - 0.22) * 1.25 && y <= 0.48) return {190, 45, 40};
  if (y > 0.75 + 0.04 * std::sin(7 * x)) return {40, 110, 50};
  return {70 + 90 * y, 140 + 70 * y, 235};
}

// Every nth pixel, so that a photograph does not make a huge SVG.
Bitmap thumbnail(const Picture& picture) {
  const std::size_t nth = divide_up(std::max(picture.width, picture.height), 200);
  Bitmap small{divide_up(picture.width, nth), divide_up(picture.height, nth)};
  for (std::size_t y = 0; y < picture.height; y += nth) {
    for (std::size_t x = 0; x < picture.width; x += nth)
      small.pixels.push_back(picture.pixels[y * picture.width + x]);
  }
  return small;
}

void draw_stage(Svg& svg, double left, const Stage& stage) {
  constexpr double top = 50, cell = stage_size / patch_side;
  const Picture& picture = stage.picture;
  const double scale = stage_size / static_cast<double>(std::max(picture.width, picture.height));
  const auto scaled = [scale](std::size_t pixels) { return scale * static_cast<double>(pixels); };
  svg.text({left, top - 14}, stage.name);
  svg.png({left, top}, scaled(picture.width), scaled(picture.height),
          encode_png(thumbnail(picture), {.alpha = true}));
  const double middle = top + scaled(picture.height) / 2;
  if (left > 0) svg.arrow({left - stage_gap + 8, middle}, {left - 8, middle});

  // In the test picture, this is a corner of the door.
  const std::size_t first_x = picture.width * 34 / 100, first_y = picture.height * 57 / 100;
  const std::size_t columns = std::min(patch_side, picture.width - first_x);
  const std::size_t rows = std::min(patch_side, picture.height - first_y);
  const Point frame = {left + scaled(first_x), top + scaled(first_y)};
  const double patch_top = top + scaled(picture.height) + 24;
  svg.box(frame, scaled(columns), scaled(rows), "none", alarm_ink);
  svg.line({frame.x, frame.y + scaled(rows)}, {left, patch_top}, alarm_ink);
  svg.line({frame.x + scaled(columns), frame.y + scaled(rows)},
           {left + cell * static_cast<double>(columns), patch_top}, alarm_ink);
  for (std::size_t y = 0; y < rows; ++y) {
    for (std::size_t x = 0; x < columns; ++x) {
      const Pixel& pixel = picture.pixels[(first_y + y) * picture.width + first_x + x];
      svg.box({left + cell * static_cast<double>(x), patch_top + cell * static_cast<double>(y)},
              cell, cell,
              fmt::format("#{:02x}{:02x}{:02x}", pixel[0] >> 8, pixel[1] >> 8, pixel[2] >> 8));
    }
  }
}

}  // namespace

Picture test_picture(std::size_t width, std::size_t height) {
  Picture picture{width, height};
  const std::vector<float> noise = random_floats(width * height, 1);
  const auto in_heights = [height](std::size_t pixels) {
    return static_cast<double>(pixels) / static_cast<double>(height);
  };
  for (std::size_t i = 0; i < noise.size(); ++i) {
    const std::array colour = scene_at(in_heights(i % width), in_heights(i / width));
    const auto channel = [&](int c) {
      return static_cast<cl_ushort>(257 * std::lround(colour[c] + 2 * noise[i]));
    };
    picture.pixels.push_back({channel(0), channel(1), channel(2), 65535});
  }
  return picture;
}

void draw_stages(const std::vector<Stage>& stages, const std::string& svg_file) {
  Svg svg;
  svg.text({0, 6}, "The images on the device", title_text);
  double left = 0;
  for (const Stage& stage : stages) {
    draw_stage(svg, left, stage);
    left += stage_size + stage_gap;
  }
  svg.save(svg_file);
}
