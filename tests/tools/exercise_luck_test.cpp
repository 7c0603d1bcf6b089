// Answers that a device gets right by luck, and their right twins.
#include "sandbox.hpp"

namespace {

class ExerciseLuck : public Sandbox {
 protected:
  // With one thread, PoCL never loses an update: that is the busiest that a machine can be.
  nlohmann::json grade(const std::string& name, const std::string& folder, const std::string& from,
                       const std::string& to, int status) const {
    std::string source = read_source(folder + name + ".cl");
    write("mine.cl",
          source.replace(source.find(from, source.find("kernel void")), from.size(), to));
    return json(on_pocl() + "POCL_MAX_PTHREAD_COUNT=1 POCL_WORK_GROUP_SPECIALIZATION=0 " +
                    "cltour-exercise check " + name + " mine.cl",
                status);
  }

  const std::string solution = "kernels/exercises/solutions/", answer = "tests/tools/answers/";
  const std::string increment = "atomic_inc(&counts[values[i]]);";
};

TEST_F(ExerciseLuck, AnUpdateOfTwoAtomicsIsRefused) {
  NEEDS_OCLGRIND();
  const std::vector<std::array<std::string, 4>> mistakes = {
      {"histogram", solution, increment,
       "global uint* p = counts + values[i]; atomic_xchg(p, atomic_add(p, 0) + 1);"},
      {"histogram", solution, increment,
       "global uint* p = counts + values[i]; uint x = atomic_or(p, 0); atomic_cmpxchg(p, x, x + "
       "1);"},
      // Only items of one group meet in this one, and only items of different groups in the next.
      {"keep_positive", solution, "atomic_inc(&kept)",
       "(atomic_inc(&kept), atomic_add(&kept, 0) - 1)"},
      {"histogram", answer, "atomic_add(counts + v, mine[v])",
       "atomic_xchg(counts + v, atomic_add(counts + v, 0) + mine[v])"},
      {"keep_positive", solution, "atomic_add(count, kept)",
       "atomic_add(count, 0), atomic_add(count, kept)"}};
  for (const auto& [name, folder, from, to] : mistakes) {
    const auto verdict = grade(name, folder, from, to, 1);
    EXPECT_TRUE(contains(verdict["cause"].get<std::string>(), "two steps")) << to << verdict;
  }
}

TEST_F(ExerciseLuck, ALoopThatOnlyEndsUndisturbedIsRefused) {
  NEEDS_OCLGRIND();
  const auto verdict = grade("histogram", solution, increment,
                             "global uint* p = counts + values[i]; uint x = atomic_or(p, 0);"
                             "while (atomic_cmpxchg(p, x, x + 1) != x) {}",
                             1);
  EXPECT_TRUE(contains(verdict["verdict"].get<std::string>(), "never ends")) << verdict;
}

TEST_F(ExerciseLuck, AnUpdateThatTriesAgainPasses) {
  for (const std::string loop :
       {"for (uint x = 0, seen; (seen = atomic_cmpxchg(p, x, x + 1)) != x;) x = seen;",
        "for (uint x = 1; x != 0;) x = atomic_xchg(p, atomic_xchg(p, 0) + x);"}) {
    const auto verdict =
        grade("histogram", solution, increment, "global uint* p = counts + values[i];" + loop, 0);
    EXPECT_EQ(verdict["not_checked"].get<std::string>().empty(),
              has_rewriter() && is_installed("oclgrind"))
        << verdict;
  }
}

TEST_F(ExerciseLuck, AnArrayThatOnlyLargeSizesOverrunIsRefused) {
  NEEDS_OCLGRIND();
  const auto expect_overrun = [&](const std::string& name, const std::string& start) {
    const auto verdict = grade(name, solution, "{", "{" + start, 1);
    EXPECT_TRUE(contains(verdict.dump(), has_rewriter() ? "past the end of `few`" : "Invalid read"))
        << name << verdict;
  };
  for (const std::string name : {"reverse", "reduce", "prefix_sum"})
    expect_overrun(name, "volatile local float few[255]; few[get_local_id(0)];");
  expect_overrun("matmul", "volatile float few[300]; few[k - 1];");
}

}  // namespace
