// Lesson 21: two devices share the rows of one matrix product, C = A B.
#include "lesson.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <future>
#include <mutex>
#include <utility>

#include "cltour/devices.hpp"
#include "cltour/program.hpp"

// For a machine with one device, as in lesson 8.
std::array<cl::Device, 2> split_in_two(cl::Device device) {
  const cl_uint units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
  const auto ways = device.getInfo<CL_DEVICE_PARTITION_PROPERTIES>();
  if (units < 2 || std::ranges::count(ways, CL_DEVICE_PARTITION_EQUALLY) == 0)
    return {device, device};

  const cl_device_partition_property halves[] = {CL_DEVICE_PARTITION_EQUALLY, units / 2, 0};
  std::vector<cl::Device> parts;
  device.createSubDevices(halves, &parts);
  // One more reference, never given back: PoCL 3.1 uses a sub-device's memory after its release.
  for (const cl::Device& part : parts) clRetainDevice(part.get());
  return {parts[0], parts[1]};
}

// Here and below, a type in a comment is a copy from lesson.hpp.
// struct Worker { cl::CommandQueue queue; cl::Buffer a, b, c;
//     std::function<void(std::size_t rows)> enqueue_multiply; };

// A Worker is one device's queue and buffers. They have room for all the rows, which it may get.
Worker make_worker(const cl::Context& context, const cl::Device& device, std::size_t m,
                   std::size_t k, std::size_t n) {
  return {.queue = cl::CommandQueue(context, device),
          .a = cl::Buffer(context, CL_MEM_READ_ONLY, m * k * sizeof(float)),
          .b = cl::Buffer(context, CL_MEM_READ_ONLY, k * n * sizeof(float)),
          .c = cl::Buffer(context, CL_MEM_READ_WRITE, m * n * sizeof(float))};
}

// A Worker also has a function that multiplies the first rows in its buffers. This gives it lesson
// 4's kernel; cltour-load-balance gives it lesson 17's best. Each worker has its own cl::Kernel,
// since setArg is the one call that two threads must not make on the same object.
void use_plain_kernel(Worker& worker, const cl::Program& program, std::size_t k, std::size_t n) {
  cl::Kernel kernel(program, "matmul");
  const cl::NDRange local =
      cltour::fitting_group(kernel, worker.queue.getInfo<CL_QUEUE_DEVICE>(), cl::NDRange(1, 8));
  worker.enqueue_multiply = [=](std::size_t rows) mutable {
    cltour::set_args(kernel, worker.a, worker.b, worker.c, static_cast<cl_uint>(rows),
                     static_cast<cl_uint>(k), static_cast<cl_uint>(n));
    worker.queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(n, (rows + 7) / 8 * 8),
                                      local);
  };
}

// Two halves of one device are equal, which leaves nothing to balance. So that one of them can
// stand for a slower device, this makes it do every multiply several times over.
void handicap(Worker& worker, std::size_t times) {
  worker.enqueue_multiply = [once = worker.enqueue_multiply, times](std::size_t rows) {
    for (std::size_t i = 0; i < times; ++i) once(rows);
  };
}

namespace {

double host_ms() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::milli>(now).count();
}

// struct Matrices { std::size_t m, k, n; const float *a, *b; float* c; };
// struct Rows { std::size_t first, count; };
// struct Batch { Rows rows; double started, ended; };

// Keeps one device fed. `host` has the sizes m, k and n, and pointers to the host's A, B and C.
// `next_rows` gives the first row and the count of the next batch, or a count of 0 to stop.
std::vector<Batch> work(const Worker& worker, const Matrices& host,
                        const std::function<Rows()>& next_rows) {
  const std::size_t row_of_a = host.k * sizeof(float), row_of_c = host.n * sizeof(float);
  std::vector<Batch> batches;
  for (Rows rows = next_rows(); rows.count > 0; rows = next_rows()) {
    const double started = host_ms();
    // A row of C needs the same row of A, and all of B.
    if (batches.empty())
      worker.queue.enqueueWriteBuffer(worker.b, CL_FALSE, 0, host.k * row_of_c, host.b);
    worker.queue.enqueueWriteBuffer(worker.a, CL_FALSE, 0, rows.count * row_of_a,
                                    host.a + rows.first * host.k);
    worker.enqueue_multiply(rows.count);
    worker.queue.enqueueReadBuffer(worker.c, CL_TRUE, 0, rows.count * row_of_c,
                                   host.c + rows.first * host.n);
    batches.push_back({rows, started, host_ms()});
  }
  return batches;
}

}  // namespace

// struct Run { std::array<std::vector<Batch>, 2> batches; double ms; };
// using Scheduler = std::function<Rows(std::size_t device)>;

// A Scheduler is a function that gives device 0 or 1 its next rows. Each device has a host thread.
// The two write different rows and different buffers, so only the scheduler needs a lock.
Run share(const std::array<Worker, 2>& workers, const Matrices& host, Scheduler scheduler) {
  std::mutex mutex;
  const auto work_on = [&](std::size_t device) {
    return work(workers[device], host, [&] {
      const std::scoped_lock lock(mutex);
      return scheduler(device);
    });
  };
  // Oclgrind cannot take calls from two threads at once, so there the second waits its turn.
  const bool simulated = cltour::is_simulator(workers[1].queue.getInfo<CL_QUEUE_DEVICE>());
  const double started = host_ms();
  auto second = std::async(simulated ? std::launch::deferred : std::launch::async, work_on, 1);
  return {.batches = {work_on(0), second.get()}, .ms = host_ms() - started};
}

// One batch for each device, decided beforehand.
Scheduler fixed_split(std::size_t first_rows, std::size_t second_rows) {
  std::array<Rows, 2> parts = {Rows{0, first_rows}, Rows{first_rows, second_rows}};
  return [parts](std::size_t device) mutable { return std::exchange(parts[device], Rows{}); };
}

// struct Cost { double fixed_ms, row_ms; };

// A batch takes about fixed_ms + rows * row_ms. Timing a batch of one row measures the fixed cost,
// which is capped so that noise cannot leave the rows a cost of nothing.
Cost cost_from(double one_row_ms, double all_rows_ms, std::size_t rows) {
  const double fixed_ms = std::min(one_row_ms, 0.9 * all_rows_ms);
  return {.fixed_ms = fixed_ms, .row_ms = (all_rows_ms - fixed_ms) / static_cast<double>(rows)};
}

// Each device takes more rows as it finishes, so that both end together. The function that we
// return keeps its own copies of the next three variables from call to call.
Scheduler balanced_split(std::size_t rows, const std::array<Cost, 2>& costs) {
  std::size_t next_row = 0;
  std::array<double, 2> busy_until = {0, 0};
  std::array<bool, 2> stopped = {false, false};
  return [=](std::size_t device) mutable {
    const Cost mine = costs[device], other = costs[1 - device];
    const double now = host_ms();
    const auto left = static_cast<double>(rows - next_row);

    // If this device takes `fair` rows, and the other the rest, they end together when
    //   mine.fixed_ms + fair * mine.row_ms = other_starts + (left - fair) * other.row_ms.
    const double other_starts = std::max(busy_until[1 - device] - now, 0.0) + other.fixed_ms;
    double fair =
        (other_starts + left * other.row_ms - mine.fixed_ms) / (mine.row_ms + other.row_ms);
    // The costs are estimates. If one more fixed cost hardly matters, keep a fifth back for later.
    const bool batches_are_cheap = mine.fixed_ms < fair * mine.row_ms / 8;
    if (batches_are_cheap) fair = std::ceil(fair * 4 / 5);
    if (stopped[1 - device]) fair = left;  // Nobody else will take them.

    const Rows batch{next_row, static_cast<std::size_t>(std::clamp(std::round(fair), 0.0, left))};
    next_row += batch.count;
    stopped[device] = batch.count == 0;
    busy_until[device] = now + mine.fixed_ms + static_cast<double>(batch.count) * mine.row_ms;
    return batch;
  };
}
