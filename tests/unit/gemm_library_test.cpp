// cltour::Gemm, as a program of the reader's would call it.
#include <bit>
#include <cmath>
#include <random>
#include <set>
#include <thread>

#include "cltour/gemm.hpp"
#include "gemm/internal/multiplier.hpp"
#include "sandbox.hpp"
#include "support/tuning/tuning_file.hpp"
#include "support/verify/product_check.hpp"

namespace {

// A view into a buffer of poison, and the host's copy of that buffer.
struct Stored {
  MatrixView view;
  std::vector<float> values;

  float& at(std::size_t row, std::size_t col) {
    if (view.transposed) std::swap(row, col);
    return values[view.offset + row * (view.stride ? view.stride : view.cols) + col];
  }
};

// Its numbers are small and whole, so that every order of adding gives the same exact result.
struct Call {
  gemm::Shape shape;
  Stored a, b, c;
  float alpha = 1, beta = 0;

  std::vector<float> expected() {
    Stored after = c;
    const auto [m, k, n] = shape;
    std::vector<float> row_of_a(k), columns(n * k);
    for (std::size_t at = 0; at < n * k; ++at) columns[at] = b.at(at % k, at / k);
    for (std::size_t row = 0; row < m; ++row) {
      for (std::size_t i = 0; i < k; ++i) row_of_a[i] = a.at(row, i);
      for (std::size_t col = 0; col < n; ++col) {
        const float *x = row_of_a.data(), *y = columns.data() + col * k;
        float sum = 0;
        for (std::size_t i = 0; i < k; ++i) sum += x[i] * y[i];
        after.at(row, col) =
            (alpha == 0 ? 0 : alpha * sum) + (beta == 0 ? 0 : beta * c.at(row, col));
      }
    }
    return after.values;
  }
};

class GemmLibrary : public Sandbox {
 protected:
  std::size_t below(std::size_t end) { return random() % end; }
  std::size_t side_up_to(double most) {
    return static_cast<std::size_t>(std::pow(most, static_cast<double>(below(1001)) / 1000));
  }

  Stored stored(std::size_t rows, std::size_t cols, bool transposed, bool filled) {
    Stored matrix{{.rows = transposed ? cols : rows,
                   .cols = transposed ? rows : cols,
                   .transposed = transposed}};
    MatrixView& view = matrix.view;
    if (below(3) > 0) view.stride = view.cols + below(3) * (1 + below(4)), view.offset = below(9);
    matrix.values = poisoned(view.offset + view.rows * std::max(view.stride, view.cols) + 64);
    for (std::size_t at = 0; filled && at < rows * cols; ++at)
      matrix.at(at / cols, at % cols) = static_cast<float>(below(9)) - 4;
    return matrix;
  }

  /// Bits 0, 1 and 2 of `transposes` are for A, B and C. Where beta is 0, C starts as poison.
  Call random_call(const gemm::Shape& shape, std::size_t transposes) {
    const float alpha = std::array{1.0F, 1.0F, -0.5F, 3.0F}[below(4)];
    const float beta = std::array{0.0F, 0.0F, 1.0F, -2.0F}[below(4)];
    return {shape,
            stored(shape.m, shape.k, transposes & 1, true),
            stored(shape.k, shape.n, transposes & 2, true),
            stored(shape.m, shape.n, transposes & 4, beta != 0),
            alpha,
            beta};
  }

  void upload(Call& call) const {
    for (Stored* one : {&call.a, &call.b, &call.c})
      one->view.buffer = buffer_from(context, one->values);
  }

  std::vector<float> download(const Stored& matrix) const {
    std::vector<float> values(matrix.values.size());
    queue.enqueueReadBuffer(matrix.view.buffer, CL_TRUE, 0, bytes_of(values), values.data());
    return values;
  }

  // It looks at the whole buffer, so the poison around the view must be as it was.
  void expect_result(Call& call) const {
    const std::vector<float> expected = call.expected(), actual = download(call.c);
    const auto same = [](float x, float y) {
      return x == y || (std::isnan(x) && std::isnan(y) && (is_poison(x) == is_poison(y)));
    };
    const auto [want, got] = std::ranges::mismatch(expected, actual, same);
    if (want == expected.end()) return;
    ADD_FAILURE() << fmt::format(
        "{}x{}x{}, transposes {:d}{:d}{:d}, alpha {}, beta {}: float {} is {}, not {}",
        call.shape.m, call.shape.k, call.shape.n, call.a.view.transposed, call.b.view.transposed,
        call.c.view.transposed, call.alpha, call.beta, want - expected.begin(), *got, *want);
  }

  cl::Event start(const cl::CommandQueue& on, const Call& call,
                  const std::vector<cl::Event>& waits = {}) const {
    return multiply(on, call.a.view, call.b.view, call.c.view, call.alpha, call.beta, waits);
  }

  void expect_right(Call call) const {
    upload(call);
    start(queue, call);
    expect_result(call);
  }

  void expect_right(Call call, gemm::Multiplier& multiplier) const {
    upload(call);
    multiplier.enqueue(
        queue, gemm::checked_product(call.a.view, call.b.view, call.c.view, call.alpha, call.beta));
    expect_result(call);
  }

  void expect_right(Call call, gemm::Launcher& launcher, const gemm::Plan& plan) const {
    upload(call);
    gemm::BuiltPlan built = launcher.build(plan);
    gemm::ScratchPool pool;
    launcher.enqueue(
        queue, built,
        gemm::checked_product(call.a.view, call.b.view, call.c.view, call.alpha, call.beta), pool);
    expect_result(call);
  }

  std::string refusal(const MatrixView& a, const MatrixView& b, const MatrixView& c) const {
    try {
      multiply(queue, a, b, c);
    } catch (const Error& error) {
      return error.what();
    }
    return "accepted";
  }

  std::mt19937 random{11};
  const cl::Device device = select_device();
  const cl::Context context{device};
  const cl::CommandQueue queue{context, device};
  const Gemm multiply{context, device};
};

TEST_F(GemmLibrary, IsRightForRandomViews) {
  for (int round = 0; round < 300; ++round) {
    const gemm::Shape shape{side_up_to(700), side_up_to(20000), side_up_to(700)};
    if (shape.m * shape.k * shape.n < 6'000'000) expect_right(random_call(shape, below(8)));
  }
}

// The rule takes these only for products that are too large to check here.
TEST_F(GemmLibrary, HasPackedKernelsThatTakeAnyView) {
  gemm::Target target = gemm::target_for(device);
  gemm::Launcher launcher(context, target);
  target.packing_allowance = 4 << 10;  // Small enough to cut each of the three sides into blocks.
  gemm::Launcher in_blocks(context, target);
  std::vector<gemm::Plan> plans = {
      gemm::last_resort_plan(),
      gemm::double_buffered_plan(gemm::double_buffered_candidates(target).at(0))};
  if (target.tensor_cores)
    plans.push_back(gemm::tensor_plan(gemm::tensor_candidates(target).at(0)));
  if (target.wgmma) plans.push_back(gemm::wgmma_plan());
  for (std::size_t i = 0, whole = plans.size(); i < whole; ++i) {
    if (plans[i].kernel == "tensor-cores")
      plans.emplace_back(gemm::Plan(plans[i])).part_length = 32;
  }
  for (const gemm::Plan& plan : plans) {
    SCOPED_TRACE(fmt::format("{} {}", plan.kernel, format_parameters(plan.parameters)));
    expect_right(random_call({261, 250, 270}, 0), in_blocks, plan);
    for (std::size_t transposes = 0; transposes < 8; ++transposes)
      expect_right(random_call({120 + below(20), 1 + below(40), 124 + transposes}, transposes),
                   launcher, plan);
    for (std::size_t transposes = 0; transposes < 4; ++transposes) {
      Call odd = random_call({139, 300, 270}, transposes);
      odd.a.at(3, 5) = INFINITY, odd.b.at(200, 266) = NAN;
      expect_right(odd, launcher, plan);
    }
  }
}

TEST_F(GemmLibrary, HasKernelsForGpusThatRunOnAnyDevice) {
  gemm::Target target = gemm::target_for(device, {}, Gemm::Instructions::portable);
  target.is_cpu = false;
  target.units = 8;
  gemm::Multiplier multiplier(context, target);
  std::size_t transposes = 0;
  for (const gemm::Shape shape :
       {gemm::Shape{33, 70, 35}, {7, 3000, 20}, {9, 40, 2100}, {260, 50, 256}, {1900, 33, 9}})
    expect_right(random_call(shape, transposes++), multiplier);
  expect_right(random_call({5, 9000, 3}, 0), multiplier);
  expect_right(random_call({2, 700, 150}, 0), multiplier);
}

TEST_F(GemmLibrary, HasShortItemsForAGpuWithGroupsOfOne) {
  gemm::Target target = gemm::target_for(device);
  target.is_cpu = false;
  target.group_items = 1;
  gemm::Multiplier multiplier(context, target);
  expect_right(random_call({5, 1100, 4100}, 0), multiplier);
  expect_right(random_call({4100, 9, 3}, 3), multiplier);
  const gemm::Packing packing = gemm::last_resort_plan().packing.value();
  EXPECT_EQ(gemm::block_for(packing, {9000, 2048, 3}, target), (gemm::Shape{4096, 1024, 3}));
}

TEST_F(GemmLibrary, PacksThinMatricesInBlocks) {
  const gemm::Target target = gemm::target_for(device);
  const gemm::Packing packing =
      gemm::double_buffered_plan(gemm::double_buffered_candidates(target).at(0)).packing.value();
  for (const gemm::Shape shape : {gemm::Shape{1, 3000000, 1}, {9000000, 1, 1}, {1, 1, 9000000}}) {
    const auto [m, k, n] = gemm::block_for(packing, shape, target);
    EXPECT_LE(
        (round_up(m, packing.tile_m) + round_up(n, packing.tile_n)) * round_up(k, packing.tile_k),
        target.packing_allowance);
  }
}

TEST_F(GemmLibrary, PlansWithinADevicesLimits) {
  gemm::Target target = gemm::target_for(device);
  target.is_cpu = false;
  target.units = 100;
  const auto plan_for = [&](const gemm::Problem& problem) {
    return gemm::choose_plan(problem, target, [](auto&) { return true; }).value();
  };
  for (int round = 0; round < 500; ++round) {
    target.group_items = std::size_t{1} << below(11);
    const gemm::Plan plan =
        plan_for({{side_up_to(1e4), side_up_to(1e5), side_up_to(1e4)}, below(2) == 0});
    EXPECT_LE(plan.grid.items(), target.group_items);
    EXPECT_TRUE(plan.kernel != "packed" || target.group_items < 128);
  }
  target.group_items = 256;
  EXPECT_LT(plan_for({{128, 65536, 128}}).part_length, 4096U);
}

TEST_F(GemmLibrary, RefusesSizesThatAreNoCandidate) {
  EXPECT_THROW(Gemm(context, device, {}, {{"double-buffered", {{"TILE_M", 3}}}}), Error);
  EXPECT_NO_THROW(Gemm(context, device, {}, {{"tiled", {{"TILE", 8}}}}));
}

TEST_F(GemmLibrary, TakesEmptySizesAndAnAlphaOfZero) {
  for (int round = 0; round < 4; ++round) {
    for (const gemm::Shape shape : {gemm::Shape{0, 3, 4}, {3, 0, 4}, {3, 4, 0}, {0, 0, 0}})
      expect_right(random_call(shape, below(8)));
    Call unread = random_call({5, 6, 7}, below(8));
    unread.alpha = 0;
    unread.a.at(1, 1) = NAN;
    expect_right(unread);
  }
  multiply(queue, {}, {}, {}).wait();
}

TEST_F(GemmLibrary, KeepsInfinitiesAndNansInTheirRowsAndColumns) {
  for (const gemm::Shape shape :
       {gemm::Shape{192, 200, 256}, {20, 9000, 20}, {300, 300, 1}, {1, 300, 300}}) {
    Call call = random_call(shape, 0);
    call.a.at(shape.m - 1, 7) = INFINITY;
    call.b.at(shape.k - 1, shape.n / 2) = -INFINITY;
    if (shape.m > 1) call.a.at(0, 100) = NAN;
    expect_right(call);
  }
}

TEST_F(GemmLibrary, GivesTheSameBitsEveryTime) {
  const Operands operands = random_operands(40, 30000, 50);
  const MatrixView a{buffer_from(context, operands.a.values), 40, 30000};
  const MatrixView b{buffer_from(context, operands.b.values), 30000, 50};
  std::set<std::vector<float>> results;
  for (int run = 0; run < 20; ++run) {
    const Stored c{{buffer_from(context, poisoned(2000)), 40, 50}, poisoned(2000)};
    multiply(queue, a, b, c.view);
    results.insert(download(c));
  }
  EXPECT_EQ(results.size(), 1U);
  EXPECT_TRUE(check_product(operands, {40, 50, *results.begin()}).verdict.correct);
}

TEST_F(GemmLibrary, ReturnsWhileItsWaitListIsPending) {
  Call call = random_call({20, 9000, 20}, 0);
  upload(call);
  const cl::CommandQueue other(context, device);
  cl::UserEvent gate(context);
  const cl::Event done = start(other, call, {gate});
  const cl::Event nothing_to_do = multiply(other, {}, {}, {}, 1, 0, {gate});
  EXPECT_GT(done.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(), CL_RUNNING);
  EXPECT_GT(nothing_to_do.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(), CL_RUNNING);
  gate.setStatus(CL_COMPLETE);
  other.finish();
  expect_result(call);
}

TEST_F(GemmLibrary, SharesNothingBetweenQueuesAndThreads) {
  std::vector<Call> calls;
  for (int i = 0; i < 18; ++i) {
    calls.push_back(random_call({20, 3000 + 1000 * below(8), 20}, 0));
    upload(calls.back());
  }
  const cl_command_queue_properties any_order =
      supports_out_of_order(device) ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0;
  std::vector<std::thread> threads(3);
  for (std::size_t first = 0; first < threads.size(); ++first) {
    threads[first] = std::thread([&, first] {
      const cl::CommandQueue own(context, device, first == 0 ? 0 : any_order);
      for (std::size_t i = first; i < calls.size(); i += 3) start(own, calls[i]);
      own.finish();
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (Call& call : calls) expect_result(call);
}

TEST_F(GemmLibrary, IsCleanUnderTheChecker) {
  expect(
      "cltour-check --strict -- \"$BUILD/tests/cltour-tests\" --gtest_filter='GemmLibrary.Shares*:"
      "GemmLibrary.Returns*:GemmLibrary.TakesEmpty*:GemmLibrary.Gives*'",
      0, {"PASSED  ] 4 tests", ": 0 findings"});
}

TEST_F(GemmLibrary, RefusesTheQueueOfAnotherDevice) {
  if (device_kind(device) != "CPU") GTEST_SKIP() << "only a CPU can be split into two devices";
  const std::array<cl_device_partition_property, 3> single_cores{CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  std::vector<cl::Device> parts;
  cl::Device(device).createSubDevices(single_cores.data(), &parts);
  EXPECT_THROW(Gemm(context, parts.at(0))(queue, {}, {}, {}), Error);
}

TEST_F(GemmLibrary, RefusesWithTheNumbers) {
  const cl::Buffer x(context, CL_MEM_READ_WRITE, 48), y(context, CL_MEM_READ_WRITE, 48);
  EXPECT_EQ(refusal({x, 3, 4}, {x, 4, 3}, {y, 3, 3}), "accepted");
  for (const auto& [message, part] : std::vector<std::pair<std::string, std::string>>{
           {refusal({x, 3, 4}, {x, 3, 4}, {y, 3, 4}), "A is 3 by 4 and B is 3 by 4"},
           {refusal({x, 3, 4}, {x, 3, 4, 0, 0, true}, {y, 3, 4}), "A B is 3 by 3, but C is 3 by 4"},
           {refusal({x, 3, 4, 0, 1}, {x, 4, 3}, {y, 3, 3}),
            "needs 13 floats, and its buffer holds 12"},
           {refusal({x, 3, 4}, {x, 4, 3}, {y, 3, 3, 5}), "needs 13 floats"},
           {refusal({x, 3, 4, 2}, {x, 4, 3}, {y, 3, 3}), "its stride cannot be 2"},
           {refusal({x, 3, 4, SIZE_MAX}, {x, 4, 3}, {y, 3, 3}), "more than 2147483647"},
           {refusal({{}, 3, 4}, {x, 4, 3}, {y, 3, 3}), "has no buffer"},
           {refusal({x, 3, 3}, {y, 3, 3}, {y, 3, 3}), "in place"}}) {
    EXPECT_TRUE(contains(message, part)) << message;
  }
  queue.finish();
}

TEST_F(GemmLibrary, RefusesExactlyTheViewsThatShareAnElement) {
  const std::size_t cut = device.getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8 / sizeof(float);
  cl::Buffer whole(context, CL_MEM_READ_WRITE, (cut + 200) * sizeof(float));
  const cl_buffer_region region{cut * sizeof(float), 200 * sizeof(float)};
  const cl::Buffer part = whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  const cl::Buffer twin = whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  const auto random_view = [&](std::size_t rows, std::size_t cols, std::set<std::size_t>& floats) {
    MatrixView view{
        std::array{whole, part, twin}[below(3)], rows, cols, 0, below(30), below(2) == 0};
    if (view.transposed) std::swap(view.rows, view.cols);
    view.stride = view.cols + below(12);
    for (std::size_t at = 0; at < rows * cols; ++at)
      floats.insert(view.offset + at / view.cols * view.stride + at % view.cols);
    if (view.buffer() == whole()) view.offset += cut;
    return view;
  };
  std::size_t refused = 0;
  for (int round = 0; round < 2000; ++round) {
    const std::size_t m = 1 + below(4), k = 1 + below(4), n = 1 + below(4);
    std::set<std::size_t> read, written;
    const MatrixView a = random_view(m, k, read), b = random_view(k, n, read);
    const MatrixView c = random_view(m, n, written);
    if (std::ranges::any_of(written, [&](std::size_t at) { return read.contains(at); })) {
      EXPECT_THROW(gemm::checked_product(a, b, c), Error);
      ++refused;
    } else {
      EXPECT_NO_THROW(gemm::checked_product(a, b, c));
    }
  }
  EXPECT_GT(refused, 200U);
  EXPECT_LT(refused, 1800U);
}

TEST_F(GemmLibrary, SeesTwoBuffersOverTheSameHostMemory) {
  std::vector<float> memory(24);
  const cl::Buffer first(context, CL_MEM_USE_HOST_PTR, 16 * sizeof(float), memory.data());
  const cl::Buffer second(context, CL_MEM_USE_HOST_PTR, 16 * sizeof(float), memory.data() + 8);
  EXPECT_NO_THROW(gemm::checked_product({first, 2, 2}, {first, 2, 2, 0, 4}, {second, 2, 2}));
  EXPECT_TRUE(contains(refusal({first, 2, 2}, {first, 2, 2, 0, 11}, {second, 2, 2}),
                       "row 1, column 1, as stored, is also one of B's"));
}

TEST_F(GemmLibrary, MultipliesBlocksOfOneMatrix) {
  std::vector<float> values = {1, 2, 5, 6, 0, 0, 3, 4, 7, 8, 0, 0};
  const cl::Buffer all = buffer_from(context, values);
  multiply(queue, {all, 2, 2, 6, 0}, {all, 2, 2, 6, 2}, {all, 2, 2, 6, 4});
  EXPECT_EQ(download({{all}, values}),
            (std::vector<float>{1, 2, 5, 6, 19, 22, 3, 4, 7, 8, 43, 50}));
}

TEST_F(GemmLibrary, TriesANewKernelWhileTheCallersQueueIsHeldUp) {
  Call call = random_call({70, 90, 50}, 0);
  upload(call);
  cl::UserEvent gate(context);
  const std::vector<cl::Event> waits = {gate};
  queue.enqueueMarkerWithWaitList(&waits);
  start(queue, call);
  gate.setStatus(CL_COMPLETE);
  expect_result(call);
}

TEST_F(GemmLibrary, PassesNetlibsTests) {
  const std::string folder = sh("printf %s /usr/lib/*/blas").out;
  if (!fs::exists(folder + "/xblat3s")) GTEST_SKIP() << "libblas-test is not installed";
  if (contains(CXX_FLAGS, "sanitize")) GTEST_SKIP() << "Netlib's program has no sanitizers";
  // As shipped, but for SGEMM alone, and with two larger sizes.
  expect(
      "sed -E '/^S(SY|TR)/s/ T / F /; s/^6( +NUMBER OF VALUES OF N)/8\\1/; s/^0 1 2 3 5 9 /&31 65 "
      "/' " +
          folder + "/sblat3.in > sizes.in",
      0);
  const std::string run =
      "LD_PRELOAD='" SGEMM_ADAPTER "' " + folder + "/xblat3s < sizes.in; cat sblat3.out";
  expect(run, 0,
         {"SGEMM  PASSED THE TESTS OF ERROR-EXITS",
          "SGEMM  PASSED THE COMPUTATIONAL TESTS ( 41472 CALLS)"});
  expect(
      "cp -r \"$SOURCE/kernels/gemm\" broken && sed -i 's/out.alpha . sum/sum/' broken/block.h && "
      "SGEMM_KERNELS=broken " +
          run,
      0, {"SGEMM  FAILED"});
}

}  // namespace
