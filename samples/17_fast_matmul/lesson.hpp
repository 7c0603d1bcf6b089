#pragma once

#include <CL/opencl.hpp>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

/// C = A B on the device, where A is m by k and B is k by n.
struct Product {
  cl_uint m = 0, k = 0, n = 0;
  cl::Context context;
  cl::CommandQueue queue;
  cl::Buffer a, b, c;
};

using TileSizes = std::map<std::string, std::size_t>;

struct Job {
  Product product;
  std::string step;
  TileSizes sizes;
  cl::Program program;
  cl::Buffer panels_a, panels_b;
  std::vector<cl::Event> launches;
};

Product upload(const cl::Device& device, std::vector<float> a, std::vector<float> b, cl_uint m,
               cl_uint k, cl_uint n);
Job build_step(const Product& product, const std::filesystem::path& kernel_folder,
               const std::string& step, const TileSizes& sizes);
double multiply(Job& job);
std::vector<float> download(const Product& product);
bool is_past_a_limit(cl_int code);
