// Lesson 10: twelve classic mistakes. In each, the wrong line stands beside the fixed one, and
// one of the two runs. Each job should multiply its input by a number, mostly 2.
#include "lesson.hpp"

#include <chrono>
#include <cmath>

#include "cltour/devices.hpp"
#include "cltour/profiling.hpp"
#include "cltour/program.hpp"

// Here and below, a type in a comment is a copy from lesson.hpp.
// using Floats = std::vector<float>;

// What each starts from. run_mistake, at the end of the file, fills it in.
struct Job {
  bool wrong, fixed;
  cl_uint rows, cols;
  std::size_t n, bytes;
  cl::Context context;
  cl::CommandQueue queue;
  cl::Program program;
  Floats input;        // A std::vector<float>.
  cl::Buffer in, out;  // `in` holds the input, and `out` NaN.
  double measured_ms = 0, true_ms = 0;
};

namespace {

// Every kernel's first two parameters are (global const float* in, global float* out).
cl::Kernel kernel_named(const Job& job, const char* name) {
  cl::Kernel kernel = cltour::make_kernel(job.program, name);
  cltour::set_args(kernel, job.in, job.out);
  return kernel;
}

void launch(const Job& job, const cl::Kernel& kernel, const cl::NDRange& global) {
  job.queue.enqueueNDRangeKernel(kernel, cl::NullRange, global);
  job.queue.finish();  // While debugging, wait at once, so that an error names the right command.
}

// A buffer's size is in bytes, and nothing stops a kernel from writing past its end.
void size_in_elements(Job& job) {
  if (job.wrong) job.out = cl::Buffer(job.context, CL_MEM_WRITE_ONLY, job.n);
  if (job.fixed) job.out = cl::Buffer(job.context, CL_MEM_WRITE_ONLY, job.n * sizeof(float));
  launch(job, kernel_named(job, "twice"), job.n);
}

// Fresh memory is often zero. So use some and give half of it back, as a real program would have.
std::vector<cl::Buffer> dirty_the_memory(const Job& job) {
  Floats junk(4 * job.n, 7);
  std::vector<cl::Buffer> used(128);
  for (cl::Buffer& one : used)
    one = cl::Buffer(job.context, CL_MEM_COPY_HOST_PTR, 4 * job.bytes, junk.data());
  for (std::size_t i = 0; i < used.size(); i += 2) used[i] = cl::Buffer();
  return used;
}

// This kernel does out[i] += in[i], and a new buffer may hold anything.
void not_zeroed(Job& job) {
  const std::vector<cl::Buffer> kept = dirty_the_memory(job);
  // The first few buffers may still be clean. Each round's output is the next one's input.
  for (int round = 0; round < 100; ++round) {
    job.out = cl::Buffer(job.context, CL_MEM_READ_WRITE, job.bytes);
    if (job.fixed) job.queue.enqueueFillBuffer(job.out, 0.0F, 0, job.bytes);
    launch(job, kernel_named(job, "accumulate"), job.n);
    job.in = job.out;
  }
}

// A vector of vectors holds pointers to its rows, not the rows.
void nested_vectors(Job& job) {
  std::vector<Floats> rows(job.rows);
  for (std::size_t i = 0; i < job.n; ++i) rows[i / job.cols].push_back(job.input[i]);

  Floats flat;
  for (const Floats& row : rows) flat.insert(flat.end(), row.begin(), row.end());
  if (job.wrong) job.queue.enqueueWriteBuffer(job.in, CL_TRUE, 0, job.bytes, rows.data());
  if (job.fixed) job.queue.enqueueWriteBuffer(job.in, CL_TRUE, 0, job.bytes, flat.data());
  launch(job, kernel_named(job, "twice"), job.n);
}

// This kernel copies the mass out of a struct { float3 position; float mass; }. A float3 takes the
// room of four floats, and so does the host's cl_float3.
template <typename Position>
void send_particles(Job& job) {
  struct alignas(16) Particle {  // Under MSVC, cl_float3 has the right size but not the alignment.
    Position position;
    cl_float mass;
  };
  std::vector<Particle> particles(2 * job.n);  // With room to spare, so the mistake does no harm.
  for (std::size_t i = 0; i < job.n; ++i) particles[i].mass = job.input[i];
  job.in = cl::Buffer(job.context, CL_MEM_COPY_HOST_PTR, particles.size() * sizeof(Particle),
                      particles.data());
}

void float3_layout(Job& job) {
  if (job.wrong) send_particles<float[3]>(job);
  if (job.fixed) send_particles<cl_float3>(job);
  launch(job, kernel_named(job, "masses"), job.n);
}

// A non-blocking write may read the host's memory at any moment until it has finished.
void host_memory_reused(Job& job) {
  // A user event finishes when the host says so. Here it stands for a device that is still busy.
  cl::UserEvent busy(job.context);
  const std::vector<cl::Event> after_busy = {busy};
  Floats staging = job.input;
  cl::Event written;
  job.queue.enqueueWriteBuffer(job.in, CL_FALSE, 0, job.bytes, staging.data(), &after_busy,
                               &written);
  if (job.wrong) staging.assign(job.n, 0);
  busy.setStatus(CL_COMPLETE);
  written.wait();
  if (job.fixed) staging.assign(job.n, 0);
  launch(job, kernel_named(job, "twice"), job.n);
}

// In the next three, the kernel's third parameter is `int factor`. setArg converts nothing: it
// passes the value's bytes, and checks only how many there are.
void scalar_size(Job& job) {
  cl::Kernel kernel = kernel_named(job, "times");
  if (job.wrong) kernel.setArg(2, std::size_t{3});
  if (job.fixed) kernel.setArg(2, cl_int{3});
  launch(job, kernel, job.n);
}

void float_for_int(Job& job) {
  cl::Kernel kernel = kernel_named(job, "times");
  if (job.wrong) kernel.setArg(2, 3.0F);
  if (job.fixed) kernel.setArg(2, cl_int{3});
  launch(job, kernel, job.n);
}

void unset_argument(Job& job) {
  cl::Kernel kernel = kernel_named(job, "times");
  if (job.fixed) kernel.setArg(2, cl_int{3});
  launch(job, kernel, job.n);
}

// In the next two, the kernel takes its column from dimension 0, and its row from dimension 1.
void launched_in_1d(Job& job) {
  cl::Kernel kernel(job.program, "twice_2d");
  cltour::set_args(kernel, job.in, job.out, job.rows, job.cols);
  if (job.wrong) launch(job, kernel, cl::NDRange(job.n));
  if (job.fixed) launch(job, kernel, cl::NDRange(job.cols, job.rows));
}

void swapped_axes(Job& job) {
  cl::Kernel kernel(job.program, "twice_2d");
  cltour::set_args(kernel, job.in, job.out, job.rows, job.cols);
  if (job.wrong) launch(job, kernel, cl::NDRange(job.rows, job.cols));
  if (job.fixed) launch(job, kernel, cl::NDRange(job.cols, job.rows));
}

// Two launches, each of 50 elements rounded up to 64 items. The mistake is in the kernel, whose
// guard forgets that a global id includes the offset. Building with -D FIXED chooses:
//   right: if (i - get_global_offset(0) >= count) return;
//   wrong: if (i >= count) return;
void offset_guard(Job& job) {
  const cl_uint count = job.rows * job.cols / 2;
  cl::Kernel kernel = kernel_named(job, "twice_from_offset");
  kernel.setArg(2, count);
  for (const cl_uint offset : {0U, count}) job.queue.enqueueNDRangeKernel(kernel, offset, 64);
}

// Doubles the kernel's rounds until it takes a tenth of a second. A fixed number could take a weak
// GPU seconds, and the system resets one that keeps the display waiting that long.
cl::Kernel slow_kernel(const Job& job) {
  cl::Kernel kernel(job.program, "twice_slowly");
  const auto is_slow = [&] {
    cl::Event event;
    const cltour::Timer timer;  // Its ms() waits, and takes END minus START, as in lesson 5.
    job.queue.enqueueNDRangeKernel(kernel, cl::NullRange, job.n, cl::NullRange, nullptr, &event);
    return timer.ms(event, event) > 100;
  };
  for (cl_uint rounds = 1 << 10; rounds <= 1 << 26; rounds *= 2) {
    cltour::set_args(kernel, job.in, job.out, rounds, 2.0F);
    if (!is_slow()) continue;
    if (is_slow()) break;  // Once may be a busy machine.
  }
  job.queue.enqueueFillBuffer(job.out, cl_float{NAN}, 0, job.bytes);
  job.queue.finish();
  return kernel;
}

// An enqueue call returns before its kernel has run.
void clock_stopped_early(Job& job) {
  const cl::Kernel kernel = slow_kernel(job);

  cl::Event event;
  const cltour::Timer timer;
  const auto started = std::chrono::steady_clock::now();
  job.queue.enqueueNDRangeKernel(kernel, cl::NullRange, job.n, cl::NullRange, nullptr, &event);
  if (job.fixed) job.queue.finish();
  const auto stopped = std::chrono::steady_clock::now();

  job.measured_ms = std::chrono::duration<double, std::milli>(stopped - started).count();
  job.true_ms = timer.ms(event, event);
}

}  // namespace

// struct Mistake { std::string name; void (*run)(Job&); cl_uint rows, cols; float factor; };

// Each has a name, a function, the input's rows and columns, and the number to multiply by.
std::vector<Mistake> all_mistakes() {
  return {{"size-in-elements", size_in_elements, 1024, 1024, 2},
          {"not-zeroed", not_zeroed, 6, 10, 1},
          {"nested-vectors", nested_vectors, 3, 5, 2},
          {"float3-layout", float3_layout, 6, 10, 1},
          {"host-memory-reused", host_memory_reused, 6, 10, 2},
          {"scalar-size", scalar_size, 6, 10, 3},
          {"float-for-int", float_for_int, 6, 10, 3},
          {"unset-argument", unset_argument, 6, 10, 3},
          {"launched-in-1d", launched_in_1d, 6, 10, 2},
          {"swapped-axes", swapped_axes, 6, 10, 2},
          {"offset-guard", offset_guard, 10, 10, 2},
          {"clock-stopped-early", clock_stopped_early, 1, 1, 2}};
}

// struct Result { Floats output, expected; double measured_ms, true_ms; };

// Varied inputs and an output full of NaN are what make a mistake visible.
Result run_mistake(const Mistake& mistake, bool fixed, const cl::Device& device,
                   const std::filesystem::path& kernel_file) {
  // Only the first mistake is large enough to be cut down, on a small or simulated device.
  const std::size_t n = cltour::suitable_length(device, mistake.rows * mistake.cols);
  Job job{!fixed, fixed, mistake.rows, mistake.cols, n, n * sizeof(float)};
  job.context = cl::Context(device);
  job.queue = cl::CommandQueue(job.context, device, CL_QUEUE_PROFILING_ENABLE);
  job.program = cltour::build_program(job.context, kernel_file, fixed ? "-D FIXED" : "");

  Floats output(n, NAN), expected;
  for (std::size_t i = 0; i < n; ++i) {
    job.input.push_back(static_cast<float>(1 + i % 97));
    expected.push_back(mistake.factor * job.input[i]);
  }
  job.in = cl::Buffer(job.context, CL_MEM_COPY_HOST_PTR, job.bytes, job.input.data());
  job.out = cl::Buffer(job.context, CL_MEM_COPY_HOST_PTR, job.bytes, output.data());

  mistake.run(job);
  job.queue.enqueueReadBuffer(job.out, CL_TRUE, 0, job.bytes, output.data());
  return {output, expected, job.measured_ms, job.true_ms};
}
