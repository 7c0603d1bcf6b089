// Finds the edges of a white shape on black, prints them, and checks every pixel.
#include <algorithm>
#include <cmath>
#include <iostream>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "lesson.hpp"

constexpr int width = 60, height = 20;

// An ellipse that runs off the right side. Like the sampler, this repeats the border's pixels.
static double shape(int x, int y) {
  x = std::clamp(x, 0, width - 1);
  y = std::clamp(y, 0, height - 1);
  return std::hypot((x - 36) / 30.0, (y - 9.5) / 7) < 1 ? 1 : 0;
}

static double blurred(int x, int y) {
  x = std::clamp(x, 0, width - 1);
  y = std::clamp(y, 0, height - 1);
  double sum = 0;
  constexpr int radius = blur_weights.size() / 2;
  for (int i = -radius; i <= radius; ++i) {
    for (int j = -radius; j <= radius; ++j)
      sum += blur_weights[radius + i] * blur_weights[radius + j] * shape(x + i, y + j);
  }
  return sum;
}

static double steepness(int x, int y) {
  double across = 0, down = 0;
  for (int i = -1; i <= 1; ++i) {
    across += (blurred(x + 1, y + i) - blurred(x - 1, y + i)) / (i == 0 ? 1 : 2);
    down += (blurred(x + i, y + 1) - blurred(x + i, y - 1)) / (i == 0 ? 1 : 2);
  }
  return std::min(std::hypot(across, down), 1.0);
}

int main() try {
  const cl::Device device = cltour::select_device();
  const Pipeline pipeline = make_pipeline(device, KERNEL_DIR "/filters.cl");
  std::cout << "Device: " << cltour::device_name(device) << '\n';

  // As in a frame from a camera, each row has some unused pixels at its end.
  constexpr int stored_width = 64;
  std::vector<Pixel> frame(stored_width * height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const auto grey = static_cast<cl_ushort>(65535 * shape(x, y));
      frame[y * stored_width + x] = {grey, grey, grey, 65535};
    }
  }
  const cl::Image2D source =
      upload(pipeline, frame.data(), width, height, stored_width * sizeof(Pixel));
  const Picture result = download(pipeline, enqueue_filter(pipeline, Filter::edges, source).back());

  bool right = true;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const int grey = result.pixels[y * width + x][0];
      right = right && std::abs(grey - 65535 * steepness(x, y)) <= 1;
      std::cout << " .:+#"[grey * 5 / 65536];
    }
    std::cout << '\n';
  }
  std::cout << (right ? "Verified: every pixel matches" : "WRONG: a pixel differs from")
            << " the host's\n";
  return right ? 0 : 1;
} catch (const cl::Error& error) {
  std::cerr << "error: " << cltour::describe(error) << '\n';
  return 3;
} catch (const cltour::Error& error) {
  std::cerr << "error: " << error.what() << '\n';
  return static_cast<int>(error.failure());
}
