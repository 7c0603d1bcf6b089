#pragma once

#include <CL/opencl.hpp>

#include <array>
#include <filesystem>
#include <vector>

struct Side {
  cl::Context context;
  cl::CommandQueue queue;
  cl::Program program;
};

struct Job {
  Side first, second;
  bool one_context = false;
  std::size_t n = 0, bytes = 0;
  std::vector<float> a, host_sum, result;
  cl::Buffer device_a, device_b, sum, sum_on_second, square;
  cl::Kernel add, multiply;
  cl::Event written, added, fetched, passed_on, multiplied, read;
};

std::array<cl::Device, 2> split_in_two(cl::Device device);
std::array<Side, 2> set_up(const std::array<cl::Device, 2>& devices,
                           const std::filesystem::path& kernel_file);
Job make_job(const std::array<Side, 2>& sides, const std::vector<float>& a, std::vector<float> b);

void enqueue_first_half(Job& job);
void enqueue_second_half(Job& job);
void run_in_one_context(Job& job);
void run_across_contexts(Job& job);
