#pragma once

#include <CL/opencl.hpp>

#include <cstddef>
#include <span>

namespace cltour {

/// Host memory that a GPU can reach by itself. OpenCL has no call for it, but drivers pin the
/// memory of a CL_MEM_ALLOC_HOST_PTR buffer, and mapping that gives the pointer.
template <typename T>
class Pinned {
 public:
  Pinned(const cl::CommandQueue& queue, std::size_t count)
      : queue_(queue),
        buffer_(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_ALLOC_HOST_PTR, count * sizeof(T)) {
    void* pointer =
        queue.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, count * sizeof(T));
    values = {static_cast<T*>(pointer), count};
  }
  Pinned(const Pinned&) = delete;
  Pinned& operator=(const Pinned&) = delete;

  // The C calls, because a destructor must not throw.
  ~Pinned() {
    clEnqueueUnmapMemObject(queue_(), buffer_(), values.data(), 0, nullptr, nullptr);
    clFinish(queue_());
  }

  std::span<T> values;

 private:
  cl::CommandQueue queue_;
  cl::Buffer buffer_;
};

}  // namespace cltour
