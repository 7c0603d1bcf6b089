// Lesson 18: while one chunk is computed, the next is coming in and the previous is going out.
#include "lesson.hpp"

#include "cltour/program.hpp"

// Here and below, a type in a comment is a copy from lesson.hpp.
// struct Queues { cl::CommandQueue upload, compute, download; };

// A queue in order does one thing at a time, so three things at once take three queues.
Queues make_queues(const cl::Context& context, const cl::Device& device) {
  return {.upload = cl::CommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE),
          .compute = cl::CommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE),
          .download = cl::CommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE)};
}

// struct Pinned { cl::Buffer buffer; std::span<cl_uint> values; };

// Pinned memory is host memory that the system will not move, so a GPU can copy it by itself.
// OpenCL has no call for it, but drivers pin the memory of a buffer that has this flag.
Pinned pin(const cl::Context& context, const cl::CommandQueue& queue, std::size_t count) {
  const std::size_t bytes = count * sizeof(cl_uint);
  const cl::Buffer buffer(context, CL_MEM_ALLOC_HOST_PTR, bytes);
  // To map a buffer is to borrow a pointer to it. We use that as an ordinary array, `values`.
  void* pointer = queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes);
  return {.buffer = buffer, .values = std::span(static_cast<cl_uint*>(pointer), count)};
}

// Gives the pointer back.
void unpin(const cl::CommandQueue& queue, const Pinned& pinned) {
  queue.enqueueUnmapMemObject(pinned.buffer, pinned.values.data());
  queue.finish();
}

// struct Chunk { std::size_t first, count; cl::Buffer buffer;
//     cl::Event uploaded, computed, downloaded; };

// A Chunk is a range of the data, with a buffer of its own: while one queue writes to a buffer, no
// other may use it.
std::vector<Chunk> cut_into_chunks(const cl::Context& context, std::size_t count,
                                   std::size_t how_many) {
  std::vector<Chunk> chunks(how_many);
  for (std::size_t i = 0; i < how_many; ++i) {
    chunks[i].first = count * i / how_many;
    chunks[i].count = count * (i + 1) / how_many - chunks[i].first;
    chunks[i].buffer = cl::Buffer(context, CL_MEM_READ_WRITE, chunks[i].count * sizeof(cl_uint));
  }
  return chunks;
}

// Each queue takes the chunks in turn, and events order the three stages of one chunk. As in lesson
// 8, a queue is flushed before another waits for it. With one chunk, nothing can overlap.
void run_pipeline(const Queues& queues, cl::Kernel& kernel, cl_uint steps, const Pinned& input,
                  const Pinned& output, std::vector<Chunk>& chunks) {
  for (Chunk& chunk : chunks) {
    const std::size_t bytes = chunk.count * sizeof(cl_uint);
    queues.upload.enqueueWriteBuffer(chunk.buffer, CL_FALSE, 0, bytes, &input.values[chunk.first],
                                     nullptr, &chunk.uploaded);
    queues.upload.flush();

    // The kernel's busywork is value = value * factor + increment, `steps` times over. Those two
    // are constants in lesson.hpp, and their values do not matter. A launch takes a copy of the
    // arguments, so the next chunk can set them again at once.
    cltour::set_args(kernel, chunk.buffer, static_cast<cl_uint>(chunk.count), steps, factor,
                     increment);
    const std::size_t items = (chunk.count + 255) / 256 * 256;  // So that large groups divide it.
    const std::vector<cl::Event> after_upload = {chunk.uploaded};
    queues.compute.enqueueNDRangeKernel(kernel, cl::NullRange, items, cl::NullRange, &after_upload,
                                        &chunk.computed);
    queues.compute.flush();

    const std::vector<cl::Event> after_kernel = {chunk.computed};
    queues.download.enqueueReadBuffer(chunk.buffer, CL_FALSE, 0, bytes, &output.values[chunk.first],
                                      &after_kernel, &chunk.downloaded);
    queues.download.flush();
  }
  chunks.back().downloaded.wait();
}
