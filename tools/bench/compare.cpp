// Times one product by each contender.
#include <set>

#include "bench.hpp"
#include "peers.hpp"

using namespace cltour;

namespace {

Contender ours(const std::string& version, const Gemm& gemm, const Views& views,
               const cl::CommandQueue& queue) {
  const auto multiply = [=] {
    gemm(queue, views.a, views.b, views.c);
    queue.finish();
  };
  return {gemm.kernel_for(views.a, views.b, views.c), version, multiply, reader_of(views.c, queue)};
}

// The same matrix, stored column after column.
MatrixView stored_transposed(const Matrix& matrix, const cl::CommandQueue& queue) {
  std::vector<float> values(matrix.values.size());
  for (std::size_t at = 0; at < values.size(); ++at)
    values[at] = matrix.at(at % matrix.rows, at / matrix.rows);
  return {.buffer = buffer_from(queue.getInfo<CL_QUEUE_CONTEXT>(), values),
          .rows = matrix.cols,
          .cols = matrix.rows,
          .transposed = true};
}

std::vector<Contender> contenders_for(const Operands& operands, const Gemm& gemm,
                                      const cl::CommandQueue& queue, const Options& options) {
  const Views views = upload(operands, queue);
  std::vector<Contender> all = {ours("ours, untuned", gemm, views, queue)};
  if (all[0].name == "tensor-cores" && !options.sweep) {
    const auto add_ours = [&](const char* version, Gemm::Instructions instructions) {
      const Gemm plainer(queue.getInfo<CL_QUEUE_CONTEXT>(), queue.getInfo<CL_QUEUE_DEVICE>(),
                         options.kernel("gemm"), {}, instructions);
      all.push_back(ours(version, plainer, upload(operands, queue), queue));
    };
    if (gemm.choice_for(views.a, views.b, views.c).parameters.contains("WGMMA"))
      add_ours("ours, without wgmma", Gemm::Instructions::without_wgmma);
    add_ours("ours, portable", Gemm::Instructions::portable);
  }
  if (options.transposed) {
    Views with_a = upload(operands, queue), with_b = upload(operands, queue);
    with_a.a = stored_transposed(operands.a, queue);
    with_b.b = stored_transposed(operands.b, queue);
    all.push_back(ours("ours, A transposed", gemm, with_a, queue));
    all.push_back(ours("ours, B transposed", gemm, with_b, queue));
  }

  const auto add = [&all](const char* name, const std::vector<Contender>& calls) {
    static std::set<std::string> missing;
    if (calls.empty() && missing.insert(name).second)
      note(fmt::format("{} is not installed", name));
    all.insert(all.end(), calls.begin(), calls.end());
  };
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  const int threads = static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());
  if (device_kind(device) == "CPU") {
    add("OpenBLAS", load_openblas(operands, threads, !options.no_pin));
    add("MKL", load_mkl(operands, threads, !options.no_pin));
  }
  if (contains(platform_name(device), "NVIDIA")) add("cuBLAS", load_cublas(operands));
  if (!options.no_clblast) add("CLBlast", load_clblast(operands, queue));
  return all;
}

// Untimed calls, at least one, wake the threads and fill the caches.
void warm_up(const Contender& contender, double ms) {
  const Stopwatch stopwatch;
  contender.multiply();
  while (stopwatch.ms() < ms) contender.multiply();
}

// They take turns, so that a change in the machine's speed touches all alike.
std::vector<double> median_times(const std::vector<Contender>& contenders, std::size_t rounds,
                                 double warm_up_ms) {
  std::vector<std::vector<double>> times(contenders.size());
  for (std::size_t round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      const Progress progress(
          fmt::format("round {} of {}: {}", round + 1, rounds, contenders[i].name));
      warm_up(contenders[i], warm_up_ms);
      const Stopwatch stopwatch;
      contenders[i].multiply();
      times[i].push_back(stopwatch.ms());
      // Their threads spin for a while after a call, which would slow the next contender.
      if (contenders[i].peer == "OpenBLAS" || contenders[i].peer == "MKL")
        std::this_thread::sleep_for(std::chrono::milliseconds(200));
    }
  }
  std::vector<double> medians(times.size());
  std::ranges::transform(times, medians.begin(), [](const auto& ms) { return median(ms); });
  return medians;
}

}  // namespace

Comparison compare(const Operands& operands, const Gemm& gemm, const cl::CommandQueue& queue,
                   const Options& options) {
  const std::vector<Contender> contenders = contenders_for(operands, gemm, queue, options);
  // After a pause, a CPU takes some milliseconds of work to regain its speed.
  const double warm_up_ms = device_kind(queue.getInfo<CL_QUEUE_DEVICE>()) == "CPU" ? 20 : 0;
  const std::vector<double> times = median_times(contenders, options.rounds, warm_up_ms);
  Comparison comparison{operands.shape()};
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    const Contender& one = contenders[i];
    comparison.timings.push_back(
        {one.name, one.version, one.peer, times[i], check_product(operands, one.result())});
  }
  return comparison;
}
