// The steps of lesson 17, launched by its own lesson.cpp.
#include <cmath>
#include <random>

#include "gemm/internal/launcher.hpp"
#include "samples/17_fast_matmul/lesson.hpp"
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
  /// With the sizes that the command takes first. Nothing if the step is not for this device.
  std::optional<Job> job_for(const std::string& step) const {
    const ProcessResult result =
        sh("cltour-fast-matmul -m 1 -k 1 -n 1 --repeat 1 --json --kernel " + step);
    if (result.exit_code == 77) return std::nullopt;
    return build_step({.context = context}, kernels, step,
                      nlohmann::json::parse(result.out)["results"][0]["parameters"]);
  }

  ProductCheck check_of(Job job, const Operands& operands) const {
    const Fenced a(context, operands.a.values);
    const Fenced b(context, operands.b.values);
    Fenced c(context, poisoned(operands.m() * operands.n()));
    const auto m = static_cast<cl_uint>(operands.m()), k = static_cast<cl_uint>(operands.k()),
               n = static_cast<cl_uint>(operands.n());
    job.product = {m, k, n, context, queue, a.inside, b.inside, c.inside};
    multiply(job);
    return check_product(operands, {m, n, c.read(queue)});
  }

  void expect_right(const Job& job, std::size_t m, std::size_t k, std::size_t n) const {
    const Verdict verdict = check_of(job, random_operands(m, k, n)).verdict;
    EXPECT_TRUE(verdict.correct && verdict.conclusive)
        << format_size({m, k, n}) << ": " << verdict.text;
  }

  const fs::path kernels = SOURCE_DIR "/kernels/gemm";
  const cl::Device device = select_device();
  const cl::Context context{device};
  const cl::CommandQueue queue{context, device, CL_QUEUE_PROFILING_ENABLE};
};

class EveryStep : public GemmSteps, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    const std::optional<Job> job = job_for(GetParam());
    if (!job) GTEST_SKIP() << "the step is not for this device";
    step = *job;
  }

  Job step;
};

INSTANTIATE_TEST_SUITE_P(Gemm, EveryStep,
                         testing::Values("naive", "coalesced", "tiled", "registers", "vectors",
                                         "double-buffered", "packed", "simd-tile", "blocked",
                                         "tensor-cores"),
                         as_test_name);

TEST_P(EveryStep, IsRightAroundEachTileEdge) {
  Size sides = {1, 2, 3, 37, 131, 257};
  for (const auto& [name, tile] : step.sizes) {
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
  expect_right(step, 131, 1100, 67);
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

TEST_F(GemmSteps, EveryCandidateOfTheLastStepIsRight) {
  const std::string output =
      expect("cltour-fast-matmul -m 25 -k 530 -n 261 --repeat 1 --tune --budget 400 --kernel " +
                 std::string(job_for("tensor-cores") ? "tensor-cores"
                             : job_for("blocked")    ? "blocked"
                                                     : "double-buffered"),
             0, {"The winner"});
  for (const char* trouble : {"WRONG", "refused", "ran out"})
    EXPECT_FALSE(contains(output, trouble)) << output;
}

TEST_F(GemmSteps, ThinMatricesDoNotBlowUpMemory) {
  for (const char* shape :
       {"-m 1 -k 1000003 -n 2", "-m 3000000 -k 1 -n 1", "-m 1 -k 1 -n 3000000"}) {
    expect(awkward("BUFFER_LIMIT=70000000") + "cltour-fast-matmul --repeat 1 --kernel vectors " +
               shape,
           0, {"Verified"});
  }
}

TEST_F(GemmSteps, TensorCoresAreAsAccurateAsThePortableKernel) {
  const std::optional<Job> tensor = job_for("tensor-cores");
  if (!tensor) GTEST_SKIP() << "needs an NVIDIA GPU of compute capability 8.0 or later";
  const Job portable = job_for("double-buffered").value();
  const gemm::Target target = gemm::target_for(device);
  gemm::Launcher launcher(context, target);
  gemm::ScratchPool pool;
  std::mt19937 random(4);
  for (const std::size_t k : {256, 1024, 4096}) {
    for (const int spread : {0, 10, 40}) {
      Operands operands = random_operands(64, k, 64);
      for (Matrix* matrix : {&operands.a, &operands.b}) {
        for (float& value : matrix->values)
          value = std::ldexp(value, static_cast<int>(random() % (2 * spread + 1)) - spread);
      }
      SCOPED_TRACE(fmt::format("k {}, exponents within {}", k, spread));
      const double allowed = check_of(portable, operands).max_error;
      EXPECT_LE(check_of(*tensor, operands).max_error, allowed);
      if (!target.wgmma) continue;
      Fenced a(context, operands.a.values), b(context, operands.b.values),
          c(context, poisoned(4096));
      gemm::BuiltPlan plan = launcher.build(gemm::wgmma_plan());
      launcher.enqueue(
          queue, plan,
          gemm::checked_product({a.inside, 64, k}, {b.inside, k, 64}, {c.inside, 64, 64}), pool);
      EXPECT_LE(check_product(operands, {64, 64, c.read(queue)}).max_error, allowed);
    }
  }
}

}  // namespace
