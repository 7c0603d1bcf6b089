// Lesson 13: heat spreads over a plate. Each step is a launch, which reads one buffer and writes
// the other.
#include "lesson.hpp"

#include <cmath>

#include "cltour/devices.hpp"
#include "cltour/program.hpp"

// Here and below, a type in a comment is a copy from lesson.hpp.
// struct Plate { std::size_t width, height; std::vector<float> cells; };
// struct Simulation { cl::Kernel kernel; cl::NDRange global, local; cl::Buffer now, next; };

// The cells that one item of the kernel `columns` takes.
constexpr std::size_t rows_an_item = 4;

cl::Program build_heat(const cl::Context& context, const std::string& file,
                       const std::string& options) {
  return cltour::build_program(context, file,
                               "-D ROWS=" + std::to_string(rows_an_item) + " " + options);
}

Simulation prepare(const cl::CommandQueue& queue, const cl::Program& program,
                   const std::string& name, const Plate& plate, float rate) {
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  const std::size_t bytes = plate.cells.size() * sizeof(float);
  // Each of the two is read in one step, and written in the next.
  Simulation simulation{.kernel = cltour::make_kernel(program, name),
                        .now = cl::Buffer(context, CL_MEM_READ_WRITE, bytes),
                        .next = cl::Buffer(context, CL_MEM_READ_WRITE, bytes)};
  queue.enqueueWriteBuffer(simulation.now, CL_TRUE, 0, bytes, plate.cells.data());
  // A cell that the kernel misses will show as NaN.
  queue.enqueueFillBuffer(simulation.next, cl_float{NAN}, 0, bytes);

  // Groups are wide, since neighbours along a row lie side by side in memory.
  cl::Kernel& kernel = simulation.kernel;
  const cl::NDRange group =
      cltour::fitting_group(kernel, queue.getInfo<CL_QUEUE_DEVICE>(), {64, 4});
  const std::size_t rows_a_group = group[1] * (name == "columns" ? rows_an_item : 1);
  simulation.local = group;
  simulation.global = {(plate.width + group[0] - 1) / group[0] * group[0],
                       (plate.height + rows_a_group - 1) / rows_a_group * group[1]};

  // An argument keeps its value from launch to launch, so these are set only once.
  kernel.setArg(2, static_cast<cl_int>(plate.width));
  kernel.setArg(3, static_cast<cl_int>(plate.height));
  kernel.setArg(4, rate);
  // The halo adds a cell on each side of the tile.
  if (name == "tiled") kernel.setArg(5, cl::Local((group[0] + 2) * (group[1] + 2) * sizeof(float)));
  return simulation;
}

// The host never waits here. The queue starts a launch only when the one before has ended, and each
// launch keeps the arguments that it was enqueued with.
void enqueue_steps(const cl::CommandQueue& queue, Simulation& simulation, std::size_t steps) {
  for (std::size_t step = 0; step < steps; ++step) {
    simulation.kernel.setArg(0, simulation.now);
    simulation.kernel.setArg(1, simulation.next);
    queue.enqueueNDRangeKernel(simulation.kernel, cl::NullRange, simulation.global,
                               simulation.local);
    std::swap(simulation.now, simulation.next);  // Only the two handles change places.
  }
}

// After the last swap, the newest plate is in `now`.
std::vector<float> download(const cl::CommandQueue& queue, const Simulation& simulation) {
  const std::size_t bytes = simulation.now.getInfo<CL_MEM_SIZE>();
  std::vector<float> cells(bytes / sizeof(float));
  queue.enqueueReadBuffer(simulation.now, CL_TRUE, 0, bytes, cells.data());
  return cells;
}

// The rest is for the host alone: a plate to start from, and the check.

Plate first_plate(std::size_t width, std::size_t height) {
  Plate plate{width, height, std::vector<float>(width * height)};
  for (std::size_t i = 0; i < plate.cells.size(); ++i) {
    const std::size_t x = i % width, y = i / width;
    const bool is_hot =
        x == 0 || (x > width / 3 && x < width * 2 / 3 && y > height / 4 && y < height * 2 / 3);
    // The cold cells vary, so that a kernel cannot take the wrong neighbour unnoticed.
    plate.cells[i] = is_hot ? 100 : static_cast<float>(i * i % 17) / 4;
  }
  return plate;
}

std::vector<float> simulate_on_host(const Plate& plate, float rate, std::size_t steps) {
  std::vector<float> now = plate.cells, next = now;
  const std::size_t width = plate.width;
  for (std::size_t step = 0; step < steps; ++step, now.swap(next)) {
    for (std::size_t y = 1; y + 1 < plate.height; ++y) {
      for (std::size_t i = y * width + 1; i + 1 < (y + 1) * width; ++i)
        next[i] = now[i] +
                  rate * (now[i - 1] + now[i + 1] + now[i - width] + now[i + width] - 4 * now[i]);
    }
  }
  return now;
}

// A stable step is a weighted mean, which does not let an earlier error grow. So the errors only
// add up: on each side, at most five roundings of 100 degrees in a step.
double tolerance_after(std::size_t steps) {
  return 2 * 5 * 100 * 0x1p-24 * static_cast<double>(steps);
}
