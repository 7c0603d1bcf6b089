// Lesson 13: two devices share the rows of one matrix product.
#include <cmath>
#include <future>

#include "load_balance.hpp"

// Each device has a host thread, which keeps it fed. The two touch different rows and different
// buffers, so nothing needs ordering between them.
std::vector<Batch> work(Worker& worker, std::size_t device, const Dealer& deal,
                        const HostMatrices& host) {
  const cl::CommandQueue& queue = worker.queue;
  const cltour::gemm::Buffers& buffers = worker.buffers;
  const std::size_t k = host.k;
  const std::size_t n = host.n;

  std::vector<Batch> batches;
  for (Rows rows = deal(device); rows.count > 0; rows = deal(device)) {
    const double started = cltour::host_ms();
    if (batches.empty()) {  // Every row of C needs all of B.
      queue.enqueueWriteBuffer(buffers.b, CL_FALSE, 0, k * n * sizeof(float), host.b.values.data());
    }
    queue.enqueueWriteBuffer(buffers.a, CL_FALSE, 0, rows.count * k * sizeof(float),
                             &host.a.values[rows.first * k]);
    worker.multiplier.enqueue(buffers, {rows.count, k, n});
    queue.enqueueReadBuffer(buffers.c, CL_TRUE, 0, rows.count * n * sizeof(float),
                            &host.c.values[rows.first * n]);
    batches.push_back({rows, started, cltour::host_ms()});
  }
  return batches;
}

Trial run_once(std::array<Worker, 2>& workers, const Dealer& deal, const HostMatrices& host) {
  // Oclgrind cannot take calls from two threads at once.
  const bool simulated = cltour::is_simulator(workers[1].queue.getInfo<CL_QUEUE_DEVICE>());
  const cltour::Stopwatch stopwatch;
  auto second = std::async(simulated ? std::launch::deferred : std::launch::async,
                           [&] { return work(workers[1], 1, deal, host); });
  Trial trial;
  trial.batches = {work(workers[0], 0, deal, host), second.get()};
  trial.ms = stopwatch.ms();
  return trial;
}

int main(int argc, char** argv) try {
  const Options options = parse_options(argc, argv);
  const cltour::DevicePair pair = cltour::pair_devices(options);
  const cltour::Operands operands = load_operands(options, pair);
  std::array<Worker, 2> workers = {Worker(pair.contexts[0], pair.devices[0], operands, options),
                                   Worker(pair.contexts[1], pair.devices[1], operands, options)};
  const HostMatrices host(workers, operands);
  const std::size_t m = operands.m();

  // The median of several runs after a warm-up. A dealer is used up by a run, so each gets a copy.
  cltour::Progress progress;
  const auto measure = [&](const std::string& name, const Dealer& dealer) {
    std::ranges::fill(host.c.values, std::bit_cast<float>(cltour::poison_bits));
    std::vector<Trial> runs(options.repeats + 1);
    for (Trial& run : runs) {
      progress.show("timing " + name);
      run = run_once(workers, Dealer(dealer), host);
    }
    std::ranges::sort(runs.begin() + 1, runs.end(), {}, &Trial::ms);
    Trial& median = runs[1 + options.repeats / 2];
    const cltour::Matrix c{m, host.n, {host.c.values.begin(), host.c.values.end()}};
    median.verdict = cltour::check_product(operands, c).verdict;
    return median;
  };

  Trials trials;
  trials.alone = {measure("the first alone", fixed_split(m, 0)),
                  measure("the second alone", fixed_split(0, m))};
  trials.even = measure("an even split", fixed_split(m - m / 2, m / 2));
  if (options.share) {
    const auto rows =
        static_cast<std::size_t>(std::llround(*options.share * static_cast<double>(m)));
    trials.balanced = measure("the given split", fixed_split(rows, m - rows));
  } else {
    // What one row takes is nearly all fixed cost: sending B, and packing it.
    std::array<Cost, 2> costs;
    for (const std::size_t i : {0, 1}) {
      const double fixed =
          std::min(measure("one row", fixed_split(1 - i, i)).ms, 0.9 * trials.alone[i].ms);
      costs[i] = {fixed, (trials.alone[i].ms - fixed) / static_cast<double>(m)};
    }
    trials.balanced = measure("a balanced split", balanced_split(m, costs));
  }
  progress.clear();
  return report(pair, workers, operands, trials, options);
} catch (...) {
  return cltour::report_failure();
}
