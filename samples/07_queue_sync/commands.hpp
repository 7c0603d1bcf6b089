// The job's commands, as main.cpp spells them out, each with an optional wait list.
#pragma once

#include "queue_sync.hpp"

inline void upload(const cl::CommandQueue& queue, Job& job, const Events& after = {}) {
  queue.enqueueWriteBuffer(job.a, CL_FALSE, 0, job.bytes, job.host_a.data(), &after,
                           &job.uploads[0]);
  queue.enqueueWriteBuffer(job.b, CL_FALSE, 0, job.bytes, job.host_b.data(), &after,
                           &job.uploads[1]);
}

inline void add(const cl::CommandQueue& queue, Job& job, const Events& after = {}) {
  queue.enqueueNDRangeKernel(job.add, cl::NullRange, job.n, cl::NullRange, &after, &job.added);
}

inline void multiply(const cl::CommandQueue& queue, Job& job, const Events& after = {}) {
  queue.enqueueNDRangeKernel(job.multiply, cl::NullRange, job.n, cl::NullRange, &after,
                             &job.multiplied);
}

inline void read_back(const cl::CommandQueue& queue, Job& job, cl_bool blocking,
                      const Events& after = {}) {
  queue.enqueueReadBuffer(job.product, blocking, 0, job.bytes, job.result.data(), &after,
                          &job.read);
}
