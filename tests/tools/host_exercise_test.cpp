// The exercises in which the reader repairs a host program.
#include "sandbox.hpp"

namespace {

// A change to the starting file that does not repair it, and a part of what the grader says then.
struct Attempt {
  std::string from, to, explanation;
};

const std::map<std::string, std::vector<Attempt>> attempts = {
    {"missing_wait",
     {{"", "", "cltour-check, race"},
      {"Numbers results", "clFlush(compute); Numbers results", "cltour-check, race"},
      // The kernel has ended by then, but nothing says so.
      {"Numbers results", "clFlush(compute); std::system(\"sleep 1\"); Numbers results",
       "cltour-check, race"},
      {"Numbers results", "clFinish(download); Numbers results", "missing_wait.cpp:24"}}},
    {"wrong_size",
     {{"", "", "Does the read count elements"},
      {"0, size, results", "0, 4 * size, results", "Does the write count elements"},
      {"numbers.size();", "4 * numbers.size();", "a size in bytes is used as a count"},
      {"0, size, numbers", "0, 8 * size, numbers", "CL_INVALID_VALUE"}}},
    {"leak",
     {{"", "", "cltour-check, leak"},
      {"clReleaseMemObject(in);", "clReleaseMemObject(in); clReleaseMemObject(out);", "64 events"},
      {"clReleaseMemObject(in);", "clReleaseMemObject(in); clReleaseMemObject(in);",
       "cltour-check, released"},
      {"clReleaseMemObject(in);\n  }\n\n  clReleaseCommandQueue(queue);",
       "clReleaseMemObject(in); clReleaseMemObject(out); clReleaseEvent(arrived); }",
       "still holds 1 queue"}}},
    {"early_reuse",
     {{"", "", "cltour-check, host-memory"},
      {"setup.set_arguments", "clFlush(queue); setup.set_arguments", "cltour-check, host-memory"},
      // This wait comes after the host has written.
      {"setup.set_arguments", "clFinish(queue); setup.set_arguments",
       "cltour-check, host-memory"}}}};

class HostExercises : public Sandbox {
 protected:
  std::string check_changed(const std::string& folder, const std::string& name,
                            const std::string& from, const std::string& to) const {
    std::string source =
        read_source(fmt::format("tools/exercise/programs/{}/{}.cpp", folder, name));
    const std::size_t place = source.find(from, source.find("Numbers convert_all"));
    write(name + ".cpp", source.replace(place, from.size(), to));
    return "cltour-exercise check " + name;
  }
};

class EachHostExercise : public HostExercises, public testing::WithParamInterface<std::string> {};

INSTANTIATE_TEST_SUITE_P(Exercise, EachHostExercise,
                         testing::Values("missing_wait", "wrong_size", "leak", "early_reuse"),
                         as_test_name);

TEST_P(EachHostExercise, PassesRightAnswers) {
  for (const std::string folder : {"tools/exercise/programs/solutions", "tests/tools/answers"}) {
    const auto verdict =
        json(fmt::format("cltour-exercise check {0} \"$SOURCE/{1}/{0}.cpp\"", GetParam(), folder));
    EXPECT_EQ(verdict["not_checked"].get<std::string>().empty(), has_rewriter()) << verdict;
  }
}

TEST_P(EachHostExercise, ExplainsTheStartingFileAndFailedRepairs) {
  for (const Attempt& attempt : attempts.at(GetParam())) {
    const auto verdict =
        json(on_pocl() + check_changed("start", GetParam(), attempt.from, attempt.to), 1);
    EXPECT_NE(verdict["cause"], "") << attempt.to;
    EXPECT_TRUE(contains(verdict.dump(), attempt.explanation)) << attempt.to << '\n'
                                                               << verdict.dump(1);
  }
}

TEST_F(HostExercises, RefuseWorkThatIsDoneOnTheHost) {
  // Even with the formula of the grader's kernel.
  expect(check_changed("start", "leak", "{",
                       "{ Numbers all = numbers; for (cl_uint& x : all) x = (x * 2654435761u >> "
                       "12) + 1; return all;"),
         1, {"enqueues nothing"});
  // Some commands, and then what the starting file's own kernel would give.
  expect(check_changed("solutions", "leak", "return results;",
                       "results = numbers; for (cl_uint& x : results) x *= x; return results;"),
         1, {"result 0 should be"});
}

TEST_F(HostExercises, SeeALaunchThatLeavesItsBuffers) {
  NEEDS_REWRITER();
  // Only the small run does it, where a real device's buffers have room to spare.
  expect(on_pocl() + check_changed("solutions", "wrong_size", "  Numbers results(count);",
                                   R"(const size_t items = count + count % 2;
                          setup.set_arguments(in, out, items);
                          clEnqueueWriteBuffer(queue, in, CL_TRUE, 0, bytes, numbers.data(), 0, nullptr, nullptr);
                          clEnqueueNDRangeKernel(queue, setup.kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr);
                          Numbers results(count);)"),
         1, {"right this time", "leaves its buffers"});
}

TEST_F(HostExercises, SurviveACrashAndAnEndlessLoop) {
  expect(check_changed("start", "leak", "{", R"({ std::fputs("so far\n", stderr); std::abort();)"),
         1, {"so far", "it crashed (Aborted)"});
  const std::string endless =
      "mkdir -p tmp; export TMPDIR=$PWD/tmp; " +
      check_changed("start", "leak", "{",
                    R"({ std::fopen("began", "w"); for (;;) std::system("sleep 0.1");)");
  const std::string leftovers = "sleep 0.3; ls -A tmp; grep -l \"$PWD/[t]mp\" /proc/[0-9]*/cmdline";
  expect(endless + " & until [[ -e began ]]; do sleep 0.05; done; kill $!; wait", 0);
  EXPECT_EQ(sh(leftovers).out, "");
  expect(endless + " --time-limit 1", 1, {"time limit of 1 seconds"});
  EXPECT_EQ(sh(leftovers).out, "");
}

TEST_F(HostExercises, TellTheReadersFaultsFromTheMachines) {
  expect(check_changed("start", "leak", "{", "{ oops;"), 1, {"leak.cpp:12:", "does not compile"});
  const std::string check = check_changed("solutions", "leak", "", "");
  expect("CXX=absent++ " + check, 3, {"needs a C++ compiler", "absent++"});
  expect("CXX='c++ -nostdinc' " + check, 3, {"not your fault", "ocl-icd-opencl-dev"});
  expect(with_drivers({}) + check, 3, {"no OpenCL device"});
  expect(on_pocl() + "POCL_CACHE_DIR=/proc " + check, 3, {"not your program's fault"});
  expect("mkdir bin; cp \"$BUILD/bin/cltour-exercise\" bin; ln -s \"$BUILD/share\" .; bin/" + check,
         3, {"cltour-check, which is missing"});
}

}  // namespace
