// The same filters on the host.
#include "images.hpp"

using namespace cltour;

namespace {

struct Colour4 {
  float red = 0, green = 0, blue = 0, alpha = 0;
};

// Colours here are multiplied by their alpha, which makes the blur a plain weighted sum.
struct Canvas {
  int width = 0, height = 0;
  std::vector<Colour4> colours;

  const Colour4& at(int x, int y) const {
    return colours[std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1)];
  }
};

Canvas to_canvas(const Picture& picture) {
  Canvas canvas{static_cast<int>(picture.width), static_cast<int>(picture.height)};
  canvas.colours.reserve(picture.pixels.size());
  for (const auto& [red, green, blue, alpha] : picture.pixels) {
    const float opacity = alpha / 65535.0F, scale = opacity / 65535;
    canvas.colours.push_back({red * scale, green * scale, blue * scale, opacity});
  }
  return canvas;
}

Canvas blur_along(const Canvas& in, int step_x, int step_y) {
  constexpr int radius = blur_weights.size() / 2;
  Canvas out{in.width, in.height};
  out.colours.reserve(in.colours.size());
  for (int y = 0; y < in.height; ++y) {
    for (int x = 0; x < in.width; ++x) {
      Colour4 sum;
      for (int i = -radius; i <= radius; ++i) {
        const auto& [red, green, blue, alpha] = in.at(x + i * step_x, y + i * step_y);
        const float weight = blur_weights[radius + i];
        sum = {sum.red + weight * red, sum.green + weight * green, sum.blue + weight * blue,
               sum.alpha + weight * alpha};
      }
      out.colours.push_back(sum);
    }
  }
  return out;
}

Colour4 edge_at(const Canvas& in, int x, int y) {
  const auto brightness = [&](int right, int down) {
    const Colour4& colour = in.at(x + right, y + down);
    return 0.3F * colour.red + 0.6F * colour.green + 0.1F * colour.blue;
  };
  const float falling = brightness(1, 1) - brightness(-1, -1);
  const float rising = brightness(1, -1) - brightness(-1, 1);
  const float across = brightness(1, 0) - brightness(-1, 0) + (falling + rising) / 2;
  const float down = brightness(0, 1) - brightness(0, -1) + (falling - rising) / 2;
  const float steepness = std::hypot(across, down);
  return {steepness, steepness, steepness, 1};
}

Pixel to_pixel(const Colour4& colour) {
  const auto round = [](float value) {
    return static_cast<cl_ushort>(std::lrint(std::clamp(value, 0.0F, 1.0F) * 65535));
  };
  if (colour.alpha == 0) return {};
  return {round(colour.red / colour.alpha), round(colour.green / colour.alpha),
          round(colour.blue / colour.alpha), round(colour.alpha)};
}

std::vector<Pixel> filter_on_host(Filter filter, const Picture& source) {
  if (filter == Filter::copy) return source.pixels;
  Canvas canvas = blur_along(to_canvas(source), 1, 0);
  canvas = blur_along(canvas, 0, 1);
  std::vector<Pixel> pixels;
  pixels.reserve(source.pixels.size());
  for (int y = 0; y < canvas.height; ++y) {
    for (int x = 0; x < canvas.width; ++x)
      pixels.push_back(to_pixel(filter == Filter::edges ? edge_at(canvas, x, y) : canvas.at(x, y)));
  }
  return pixels;
}

std::string format_pixel(const Pixel& pixel) {
  return fmt::format("({}, {}, {}, {})", pixel[0], pixel[1], pixel[2], pixel[3]);
}

}  // namespace

// A few dozen roundings of a float stay below a step of 16 bits. But they can tip the last rounding
// the other way, so a filtered channel may be off by one. A copy must be exact.
Verdict check_filter(Filter filter, const Picture& source, const Picture& result) {
  const std::vector<Pixel> expected = filter_on_host(filter, source);
  const int tolerance = filter == Filter::copy ? 0 : 1;
  const auto close = [tolerance](int a, int b) { return std::abs(a - b) <= tolerance; };
  std::size_t wrong = 0, first = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (!std::ranges::equal(result.pixels[i], expected[i], close) && wrong++ == 0) first = i;
  }
  if (wrong == 0) return {true, fmt::format("all {} pixels match the host's", expected.size())};
  return {false, fmt::format("{} of {} pixels differ; pixel {} should be {} and is {}", wrong,
                             expected.size(),
                             format_position({first % source.width, first / source.width}),
                             format_pixel(expected[first]), format_pixel(result.pixels[first]))};
}
