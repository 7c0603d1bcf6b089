#include <cmath>
#include <random>

#include "gemm/multiplier.hpp"
#include "sandbox.hpp"
#include "support/verify/product_check.hpp"

namespace {

// A matrix in the middle of a larger buffer of poison. A read outside it spoils the product.
struct Fenced {
  static constexpr std::size_t margin = 4096;

  Fenced(const cl::Context& context, const std::vector<float>& values)
      : contents(poisoned(values.size() + 2 * margin)) {
    std::ranges::copy(values, contents.begin() + margin);
    whole = buffer_from(context, contents);
    const cl_buffer_region region{margin * sizeof(float), bytes_of(values)};
    inside = whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  }

  std::vector<float> read(const cl::CommandQueue& queue) {
    queue.enqueueReadBuffer(whole, CL_TRUE, 0, bytes_of(contents), contents.data());
    EXPECT_TRUE(std::all_of(contents.begin(), contents.begin() + margin, is_poison));
    EXPECT_TRUE(std::all_of(contents.end() - margin, contents.end(), is_poison));
    return {contents.begin() + margin, contents.end() - margin};
  }

  std::vector<float> contents;
  cl::Buffer whole, inside;
};

class GemmSteps : public Sandbox {
 protected:
  using Launch = std::function<void(const gemm::Product&)>;

  Launch following(const gemm::Plan& plan, std::size_t allowance = 16 << 20) const {
    if (!plan.layout.packing) return without_packing(plan);
    gemm::Target target = gemm::target_for(device);
    target.packing_allowance = allowance;
    const auto multiplier = std::make_shared<gemm::Multiplier>(context, target, kernels);
    multiplier->follow(plan);
    return [=, this](const gemm::Product& product) { multiplier->enqueue(queue, product); };
  }

  // The first steps take lesson 4's arguments, and the library has no use for them.
  Launch without_packing(const gemm::Plan& plan) const {
    const cl::Program program =
        gemm::build_kernels(context, device, kernels, plan.kernel, plan.parameters);
    return [=, this](const gemm::Product& p) {
      cl::Kernel kernel = make_kernel(program, "multiply");
      set_args(kernel, p.a, p.b, p.c, p.of_a.rows, p.of_a.cols, p.of_b.cols);
      const auto [elements, local] = plan.layout.grid;
      const auto [m, k, n] = p.shape();
      const cl::NDRange global(
          gemm::parts_of(plan.layout.rows_first ? m : n, elements[0]) * local[0],
          gemm::parts_of(plan.layout.rows_first ? n : m, elements[1]) * local[1]);
      queue.enqueueNDRangeKernel(kernel, cl::NullRange, global, {local[0], local[1]});
    };
  }

  gemm::Plan plan_of(const std::string& name) const {
    return gemm::plan_of(gemm::choose(gemm::step_named(name), queue, kernels));
  }

  Matrix product_of(const Launch& launch, const Operands& operands) const {
    const Fenced a(context, operands.a.values);
    const Fenced b(context, operands.b.values);
    Fenced c(context, poisoned(operands.m() * operands.n()));
    const std::size_t m = operands.m(), k = operands.k(), n = operands.n();
    launch(gemm::checked_product({a.inside, m, k}, {b.inside, k, n}, {c.inside, m, n}));
    return {m, n, c.read(queue)};
  }

  void expect_right(const Launch& launch, std::size_t m, std::size_t k, std::size_t n) const {
    const Operands operands = random_operands(m, k, n);
    const Verdict verdict = check_product(operands, product_of(launch, operands)).verdict;
    EXPECT_TRUE(verdict.correct) << format_size({m, k, n}) << ": " << verdict.text;
  }

  const fs::path kernels = SOURCE_DIR "/kernels/gemm";
  const cl::Device device = select_device();
  const cl::Context context{device};
  const cl::CommandQueue queue{context, device};
};

Texts step_names() {
  Texts names;
  for (const gemm::Step& step : gemm::steps()) names.push_back(step.name);
  return names;
}

class EveryStep : public GemmSteps, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    const std::string reason = gemm::reason_against(gemm::step_named(GetParam()), device);
    if (!reason.empty()) GTEST_SKIP() << reason;
  }
};

INSTANTIATE_TEST_SUITE_P(Gemm, EveryStep, testing::ValuesIn(step_names()), as_test_name);

TEST_P(EveryStep, IsRightAroundEachTileEdge) {
  const gemm::Plan plan = plan_of(GetParam());
  const Launch step = following(plan);
  Size sides = {1, 2, 3, 37, 131, 257};
  for (const auto& [name, tile] : plan.parameters) {
    for (const std::size_t side : {tile - 1, tile, tile + 1}) {
      if (side == 0) continue;
      expect_right(step, side, 5, 3);
      expect_right(step, 3, side, 5);
      expect_right(step, 5, 1, side);
      if (side < 300) sides.push_back(side);
    }
  }
  std::mt19937 random(3);
  const auto any = [&] { return sides[random() % sides.size()]; };
  for (int round = 0; round < 20; ++round) {
    const Size shape = {any(), any(), any()};
    expect_right(step, shape[0], shape[1], shape[2]);
  }
  expect_right(step, 1, 1, 1);

  // An allowance that is small enough to cut each of the three sides into blocks.
  expect_right(following(plan, 4 << 10), 261, 250, 270);
}

// The lesson launches each step by itself, and hands only very thin matrices to the library.
TEST_P(EveryStep, IsRightAsTheLessonLaunchesIt) {
  Texts shapes = {"-m 1 -k 1 -n 1", "-m 131 -k 1100 -n 67", "-m 7 -k 17 -n 513"};
  if (plan_of(GetParam()).layout.packing) shapes.emplace_back("-m 1 -k 1000003 -n 2");
  for (const std::string& shape : shapes) {
    expect("cltour-fast-matmul --repeat 1 --kernel " + GetParam() + " " + shape, 0, {"Verified"});
  }
}

TEST_P(EveryStep, FailsItsCheckWhenBroken) {
  std::string file = "gemm/" + GetParam() + ".cl";
  std::ranges::replace(file, '-', '_');
  const std::string broken =
      broken_kernel(file, "//", "#define get_global_id(d) 0u\n#define get_group_id(d) 0u\n//");
  EXPECT_EQ(json("cltour-fast-matmul -m 300 -k 9 -n 300 --kernel " + GetParam() + broken,
                 1)["results"][0]["correct"],
            false);
}

TEST_F(GemmSteps, EveryCandidateOfTheBestStepIsRight) {
  const gemm::Step& best = *gemm::choose_best(queue, kernels).step;
  for (const gemm::Parameters& parameters : gemm::fitting_parameters(best, device)) {
    SCOPED_TRACE(gemm::format_parameters(parameters));
    expect_right(following(gemm::plan_of({&best, parameters})), 25, 530, 261);
  }
}

TEST_F(GemmSteps, ThinMatricesDoNotBlowUpMemory) {
  for (const Size& shape : {Size{1, 3000000, 1}, Size{9000000, 1, 1}, Size{1, 1, 9000000}}) {
    const auto [m, k, n] = gemm::Shape{shape[0], shape[1], shape[2]};
    const gemm::Plan plan = gemm::plan_of(gemm::choose_best(queue, kernels));
    expect_right(following(plan), m, k, n);
    const gemm::Packing packing = *plan.layout.packing;
    const gemm::Target target = gemm::target_for(device);
    const gemm::Shape block = gemm::block_for(packing, {m, k, n}, target);
    const std::size_t floats =
        (round_up(block.m, packing.tile_m) + round_up(block.n, packing.tile_n)) *
        round_up(block.k, packing.tile_k);
    EXPECT_LE(floats * sizeof(float), target.tensor_cores ? 256U << 20 : 72U << 20);
  }
}

TEST_F(GemmSteps, TensorCoresAreAsAccurateAsThePortableKernel) {
  const std::string reason = gemm::reason_against(gemm::step_named("tensor-cores"), device);
  if (!reason.empty()) GTEST_SKIP() << reason;
  const bool has_wgmma = gemm::target_for(device).wgmma;
  const auto tensor = following(plan_of("tensor-cores"));
  const auto chosen = has_wgmma ? following(gemm::wgmma_plan()) : tensor;
  const auto portable = following(plan_of("double-buffered"));
  std::mt19937 random(4);
  for (const std::size_t k : {256, 1024, 4096}) {
    for (const int spread : {0, 10, 40}) {
      Operands operands = random_operands(64, k, 64);
      for (Matrix* matrix : {&operands.a, &operands.b}) {
        for (float& value : matrix->values)
          value = std::ldexp(value, static_cast<int>(random() % (2 * spread + 1)) - spread);
      }
      const auto error_of = [&](const Launch& launch) {
        return check_product(operands, product_of(launch, operands)).max_error;
      };
      SCOPED_TRACE(fmt::format("k {}, exponents within {}", k, spread));
      EXPECT_LE(error_of(tensor), error_of(portable));
      EXPECT_LE(error_of(chosen), error_of(portable));
    }
  }
}

}  // namespace
