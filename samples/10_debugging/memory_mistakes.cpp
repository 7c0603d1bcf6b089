// Mistakes in what a buffer holds.
#include "debugging.hpp"

namespace {

cltour::Verdict run_twice(Lab& lab) {
  cl::Kernel kernel = lab.kernel("twice");
  cltour::set_args(kernel, lab.in, lab.out);
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, lab.input.size());
  lab.queue.finish();
  return lab.check_out();
}

cltour::Verdict size_in_elements(Lab& lab) {
  const std::size_t n = cltour::is_simulator(lab.device) ? 16 : 1 << 20;
  lab.prepare(n);
  WRONG(lab.out = cl::Buffer(lab.context, CL_MEM_WRITE_ONLY, n))
  RIGHT(lab.out = cl::Buffer(lab.context, CL_MEM_WRITE_ONLY, n * sizeof(float)))
  return run_twice(lab);
}

cltour::Verdict not_zeroed(Lab& lab) {
  constexpr std::size_t n = 256;
  constexpr std::size_t bytes = n * sizeof(float);
  lab.prepare(n);
  cl::Kernel kernel = lab.kernel("accumulate");

  // Fresh memory is often zero, which hides this. So first use some, as a real program would have.
  std::vector<cl::Buffer> used(64);
  for (cl::Buffer& buffer : used)
    buffer = cltour::buffer_from(lab.context, std::vector<float>(4 * n, 7));
  for (std::size_t i = 0; i < used.size(); i += 2) used[i] = cl::Buffer();

  std::vector<cltour::Verdict> verdicts;
  for (int round = 0; round < 4; ++round) {
    lab.out = cl::Buffer(lab.context, CL_MEM_READ_WRITE, bytes);
    WRONG()
    RIGHT(lab.queue.enqueueFillBuffer(lab.out, 0.0F, 0, bytes))
    cltour::set_args(kernel, lab.in, lab.out);
    lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, n);
    verdicts.push_back(lab.check_out(1));
  }
  return cltour::first_wrong(verdicts);
}

cltour::Verdict nested_vectors(Lab& lab) {
  lab.prepare(15);
  std::vector<std::vector<float>> rows;
  for (auto row = lab.input.begin(); row != lab.input.end(); row += 5)
    rows.emplace_back(row, row + 5);

  std::vector<float> flat;
  const void* data = nullptr;
  WRONG(data = rows.data())
  RIGHT(for (const auto& row
             : rows) flat.insert(flat.end(), row.begin(), row.end());
        data = flat.data())
  lab.queue.enqueueWriteBuffer(lab.in, CL_TRUE, 0, 15 * sizeof(float), data);
  return run_twice(lab);
}

template <typename Particle>
void send(Lab& lab) {
  // Twice as many as needed, so that the kernel's longer steps stay inside the buffer.
  std::vector<Particle> particles(2 * lab.input.size());
  for (std::size_t i = 0; i < lab.input.size(); ++i) particles[i].mass = lab.input[i];
  lab.in = cltour::buffer_from(lab.context, particles);
}

cltour::Verdict float3_layout(Lab& lab) {
  lab.prepare(100);
  WRONG(struct Particle {
    float x, y, z;
    float mass;
  };
        send<Particle>(lab))
  RIGHT(struct Particle {
    cl_float3 position;
    cl_float mass;
  };
        send<Particle>(lab))
  cl::Kernel kernel = lab.kernel("masses");
  cltour::set_args(kernel, lab.in, lab.out);
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, lab.input.size());
  return lab.check_out(1);
}

cltour::Verdict host_memory_reused(Lab& lab) {
  lab.prepare(100);
  std::vector<float> staging = lab.input;

  // The gate stands for a busy device, which gets to the write late.
  cl::UserEvent gate(lab.context);
  const std::vector<cl::Event> busy = {gate};
  cl::Event written;
  lab.queue.enqueueWriteBuffer(lab.in, CL_FALSE, 0, cltour::bytes_of(staging), staging.data(),
                               &busy, &written);
  if (lab.fixed) gate.setStatus(CL_COMPLETE);
  WRONG(std::ranges::fill(staging, 0.0F))
  RIGHT(written.wait(); std::ranges::fill(staging, 0.0F))
  if (!lab.fixed) gate.setStatus(CL_COMPLETE);
  return run_twice(lab);
}

}  // namespace

std::vector<Mistake> memory_mistakes() {
  return {{"size-in-elements", size_in_elements, "a crash, or CL_INVALID_VALUE from a transfer",
           "A buffer's size is in bytes. This one has room for a quarter of the floats, and "
           "nothing stops the kernel from writing past it.",
           true},
          {"not-zeroed", not_zeroed, "sums that are right in a small test only",
           "A new buffer holds whatever was in that memory before. The kernel adds to it."},
          {"nested-vectors", nested_vectors, "zeros and absurd numbers",
           "A vector of vectors holds pointers to its rows, not the rows. The device got those "
           "pointers, and took them for floats."},
          {"float3-layout", float3_layout, "a struct's fields arrive shifted",
           "On the device a float3 takes 16 bytes, not 12. The cl_ types give the host's struct "
           "the same layout."},
          {"host-memory-reused", host_memory_reused, "the device gets newer data than was sent",
           "A non-blocking write reads the host's memory when it runs, not when it is enqueued."}};
}
