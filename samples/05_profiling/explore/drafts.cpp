// One simulation in three drafts, for cltour-trace to judge. Each follows its advice on the last.
#include "drafts.hpp"

using namespace cltour;

namespace {

constexpr int steps = 40;

struct Simulation {
  cl::Context context;
  cl::CommandQueue queue;
  std::filesystem::path source;
  std::vector<float> cells;
  cl::Buffer before{context, CL_MEM_READ_WRITE, bytes_of(cells)};
  cl::Buffer after{context, CL_MEM_READ_WRITE, bytes_of(cells)};

  cl::Kernel build() const { return make_kernel(build_program(context, source), "diffuse"); }
  void upload() { queue.enqueueWriteBuffer(before, CL_TRUE, 0, bytes_of(cells), cells.data()); }
  void download() { queue.enqueueReadBuffer(before, CL_TRUE, 0, bytes_of(cells), cells.data()); }
  void step(cl::Kernel kernel) {
    set_args(kernel, before, after);
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, cells.size());
    std::swap(before, after);
  }
};

void first_draft(Simulation& heat) {
  for (int i = 0; i < steps; ++i) {
    heat.upload();
    heat.step(heat.build());
    heat.download();
  }
}

void second_draft(Simulation& heat) {
  const cl::Kernel kernel = heat.build();
  for (int i = 0; i < steps; ++i) {
    heat.upload();
    heat.step(kernel);
    heat.download();
  }
}

void third_draft(Simulation& heat) {
  const cl::Kernel kernel = heat.build();
  heat.upload();
  for (int i = 0; i < steps; ++i) heat.step(kernel);
  heat.download();
}

// Cells that repeat go on repeating, so the host need only follow one short ring.
std::vector<float> diffused_on_host(std::vector<float> ring) {
  const std::size_t n = ring.size();
  for (int step = 0; step < steps; ++step) {
    const std::vector<float> before = ring;
    for (std::size_t i = 0; i < n; ++i)
      ring[i] = 0.5F * before[i] + 0.25F * (before[(i + n - 1) % n] + before[(i + 1) % n]);
  }
  return ring;
}

std::vector<float> repeated(const std::vector<float>& ring, std::size_t times) {
  std::vector<float> cells;
  cells.reserve(ring.size() * times);
  while (times-- > 0) cells.insert(cells.end(), ring.begin(), ring.end());
  return cells;
}

}  // namespace

int run_draft(Report& report, const std::string& draft, const cl::Device& device,
              const CommonOptions& options) {
  const std::vector<float> ring = random_floats(1024, 1);
  const std::size_t copies = suitable_length(device, 1 << 22) / ring.size();
  report.show_device(device);
  const cl::Context context(device);
  Simulation heat{context, cl::CommandQueue(context, device), options.kernel("diffuse.cl"),
                  repeated(ring, copies)};

  const Stopwatch stopwatch;
  (draft == "1" ? first_draft : draft == "2" ? second_draft : third_draft)(heat);
  const double ms = stopwatch.ms();
  report.say("{} steps on {} cells took {:.1f} ms", steps, heat.cells.size(), ms);
  report.add({{"ms", ms}});
  // A step averages, so it adds its own two roundings and never enlarges the earlier ones.
  return report.show_verdict(
      compare(heat.cells, repeated(diffused_on_host(ring), copies), 4 * steps));
}
