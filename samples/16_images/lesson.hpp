#pragma once

#include <CL/opencl.hpp>

#include <array>
#include <string>
#include <vector>

/// Red, green, blue and alpha, each from 0 to 65535.
using Pixel = std::array<cl_ushort, 4>;

/// Row after row, from the top.
struct Picture {
  std::size_t width = 0, height = 0;
  std::vector<Pixel> pixels;
};

/// A bell curve. The weights add up to 1, so the picture stays as bright as it was.
constexpr std::array<float, 5> blur_weights = {1 / 16.0F, 4 / 16.0F, 6 / 16.0F, 4 / 16.0F,
                                               1 / 16.0F};

enum class Filter { copy, blur, edges };

/// What all pictures share.
struct Pipeline {
  cl::Context context;
  cl::CommandQueue queue;
  cl::Program program;
  cl::Sampler sampler;
  cl::Buffer weights;
};

Pipeline make_pipeline(const cl::Device& device, const std::string& file);

/// `row_pitch` is the number of bytes from the start of one row of `pixels` to that of the next.
cl::Image2D upload(const Pipeline& pipeline, const Pixel* pixels, std::size_t width,
                   std::size_t height, std::size_t row_pitch);
/// Returns the image that each launch writes. The last is the result.
std::vector<cl::Image2D> enqueue_filter(const Pipeline& pipeline, Filter filter,
                                        const cl::Image2D& source);
Picture download(const Pipeline& pipeline, const cl::Image2D& image);
