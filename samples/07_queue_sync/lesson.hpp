#pragma once

#include <CL/opencl.hpp>

#include <functional>
#include <vector>

using Events = std::vector<cl::Event>;
using HostWork = std::function<void()>;

struct Job {
  cl::CommandQueue queue;
  std::size_t n = 0, bytes = 0;
  std::vector<float> a, b, result;
  cl::Buffer device_a, device_b, sum, product;
  cl::Kernel add, multiply;
  Events uploads = Events(2);
  cl::Event added, multiplied, read;
};

Job make_job(const cl::Context& context, const cl::Device& device, const cl::Program& program,
             const std::vector<float>& a, const std::vector<float>& b, bool out_of_order);

void with_barriers(Job& job, const HostWork& meanwhile);
void with_events(Job& job, const HostWork& meanwhile);
void with_markers(Job& job, const HostWork& meanwhile);
void with_host_waits(Job& job, const HostWork& meanwhile);
void with_finish(Job& job, const HostWork& meanwhile);
void in_order(Job& job, const HostWork& meanwhile);

void upload(Job& job, const Events& after = {});
void add(Job& job, const Events& after = {});
void multiply(Job& job, const Events& after = {});
void read_back(Job& job, cl_bool blocking, const Events& after = {});
