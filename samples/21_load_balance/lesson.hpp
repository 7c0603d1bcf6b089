#pragma once

#include <CL/opencl.hpp>

#include <array>
#include <functional>
#include <vector>

struct Matrices {
  std::size_t m, k, n;
  const float *a, *b;
  float* c;
};

struct Worker {
  cl::CommandQueue queue;
  cl::Buffer a, b, c;
  std::function<void(std::size_t rows)> enqueue_multiply;
};

struct Rows {
  std::size_t first = 0, count = 0;
};

/// Rows that one device has computed, and when, in milliseconds on the host's clock.
struct Batch {
  Rows rows;
  double started = 0, ended = 0;
};

struct Run {
  std::array<std::vector<Batch>, 2> batches;
  double ms = 0;
};

struct Cost {
  double fixed_ms = 0, row_ms = 0;
};

using Scheduler = std::function<Rows(std::size_t device)>;

std::array<cl::Device, 2> split_in_two(cl::Device device);
Worker make_worker(const cl::Context& context, const cl::Device& device, std::size_t m,
                   std::size_t k, std::size_t n);
void use_plain_kernel(Worker& worker, const cl::Program& program, std::size_t k, std::size_t n);
void handicap(Worker& worker, std::size_t times);
Run share(const std::array<Worker, 2>& workers, const Matrices& host, Scheduler scheduler);
Scheduler fixed_split(std::size_t first_rows, std::size_t second_rows);
Cost cost_from(double one_row_ms, double all_rows_ms, std::size_t rows);
Scheduler balanced_split(std::size_t rows, const std::array<Cost, 2>& costs);
