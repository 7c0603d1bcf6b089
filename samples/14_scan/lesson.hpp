#pragma once

#include <CL/opencl.hpp>

#include <string>
#include <vector>

/// A group takes a block of so many numbers for each of its items.
constexpr std::size_t per_item = 9;

struct Scanner {
  cl::CommandQueue queue;
  cl::Program program;
  std::size_t group = 0;
  std::vector<cl::Buffer> sums;
};

Scanner make_scanner(const cl::CommandQueue& queue, const std::string& folder,
                     const std::string& options = "");

// In all of these, `count` must be at least 1.

/// Replaces each number by the sum of those before it.
void enqueue_scan(Scanner& scanner, const cl::Buffer& numbers, std::size_t count,
                  std::size_t level = 0);

/// Copies the multiples of 3 to `kept`, in their order. Returns how many there are.
std::size_t keep_in_order(Scanner& scanner, const cl::Buffer& numbers, std::size_t count,
                          const cl::Buffer& kept);

/// Sorts by the lowest `bits` bits, which must be a multiple of 8. Keys that tie stay in their
/// order.
void enqueue_sort(Scanner& scanner, const cl::Buffer& keys, std::size_t count, cl_uint bits);
