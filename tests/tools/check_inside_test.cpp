// cltour-check inside kernels, on the device under test.
#include <random>
#include <regex>

#include "sandbox.hpp"

namespace {

class Inside : public Sandbox {
 protected:
  void SetUp() override { NEEDS_REWRITER(); }

  nlohmann::json check(const std::string& command, int status,
                       const std::string& options = "") const {
    output =
        expect("cltour-check --report report.json " + options + " -- " + command + " > checked.txt",
               status);
    return nlohmann::json::parse(read("report.json"));
  }
  // The program must not be able to tell.
  void expect_right(const std::string& arguments, std::size_t launches) const {
    const auto report = check(every_kernel + arguments, 0, "--strict");
    EXPECT_EQ(report["launches"]["checked"], launches) << output;
    EXPECT_EQ(report["not_modelled"], nlohmann::json::array());
    EXPECT_EQ(read("checked.txt"), sh(every_kernel + arguments).out);
  }
  void write_kernel(const std::string& body, const std::string& before = "") const {
    write("k.cl", before +
                      "kernel void k(global const float* in, global float* out, int n) {\n"
                      "  const int i = get_global_id(0);\n" +
                      body + "\n}\n");
  }

  const std::string every_kernel = "\"$BUILD/tests/every_kernel\" ";
  const std::string kernels = SOURCE_DIR "/tests/tools/kernels/";
  mutable std::string output;
};

std::size_t count_kernels(const std::string& file) {
  return std::ranges::count_if(split(read_source(file), '\n'),
                               [](auto line) { return line.starts_with("KERNEL("); });
}

TEST_F(Inside, GivesOneReportForEachMistakeOnItsLine) {
  const auto report = check(every_kernel + kernels + "mistakes.cl", 1);
  const std::string source = read_source(kernels + "mistakes.cl");
  const std::regex mark(R"(// (\w+): ([a-z-]+) ?(\w*) ?(\(warning\))?$)");
  std::size_t line = 0, marks = 0;
  for (const std::string_view text : split(source, '\n')) {
    ++line;
    std::cmatch wanted;
    if (!std::regex_search(text.begin(), text.end(), wanted, mark)) continue;
    ++marks;
    const auto& reports = report[wanted[4].matched ? "warnings" : "findings"];
    const auto found = std::ranges::find(reports, wanted.str(1), [](auto& one) {
      return one["second"]["kernel"].template get<std::string>();
    });
    ASSERT_NE(found, reports.end()) << text << output;
    EXPECT_EQ((*found)["kind"], wanted.str(2)) << text;
    EXPECT_TRUE((*found)["line"] == line || (*found)["other_line"] == line) << text << *found;
    EXPECT_TRUE(wanted.length(3) == 0 || (*found)["object"] == wanted.str(3)) << text << *found;
    EXPECT_EQ((*found)["file"], kernels + "mistakes.cl");
  }
  EXPECT_EQ(marks, count_kernels(kernels + "mistakes.cl"));
  EXPECT_EQ(report["findings"].size() + report["warnings"].size(), marks) << output;
}

TEST_F(Inside, LeavesEachMistakesRightVersionAlone) {
  expect_right(kernels + "mistakes.cl -DRIGHT", count_kernels(kernels + "mistakes.cl"));
}

TEST_F(Inside, LeavesUnusualRightKernelsAlone) {
  expect_right(kernels + "right.cl", count_kernels(kernels + "right.cl"));
}

TEST_F(Inside, SaysWhatWhereWhoAndTheFix) {
  write_kernel("  if (i <= n) out[i] = 2;");
  const auto finding = check(every_kernel + "k.cl '' 5", 1)["findings"][0];
  EXPECT_TRUE(contains(output,
                       "bounds: kernel k writes 4 bytes just past the end of `out` (buffer 2, "
                       "400,148 bytes) (in 5 launches)\n"
                       "  k.cl:3   if (i <= n) out[i] = 2;\n"
                       "  by item 100037 of 100096, at index 100037 of 100037; launched at "))
      << output;
  EXPECT_TRUE(contains(output, "Fix: the guard lets one item too many through.")) << output;
  EXPECT_TRUE(contains(
      output, "; 5 launches checked (2 of them for races too; see --every-launch), 0 unchecked\n"))
      << output;
  EXPECT_EQ(finding["item"], nlohmann::json({100037}));
  EXPECT_EQ(finding["count"], 5);

  write("judged", "bounds k.cl:3");
  EXPECT_EQ(check(every_kernel + "k.cl", 0, "--suppressions judged")["suppressed"], 1);
  expect("cltour-check --host-only --kernels -- true", 2, {"choose one"});
}

TEST_F(Inside, SuppressingOneLineLeavesAnotherOfTheSameMistake) {
  write_kernel("  if (i == 0) out[n] = 2;\n  if (i == 1) out[n + 1] = 2;");
  EXPECT_EQ(check(every_kernel + "k.cl", 1)["findings"].size(), 1U);
  write("judged", "bounds k.cl:3");
  EXPECT_EQ(check(every_kernel + "k.cl", 1, "--suppressions judged")["findings"].at(0)["line"], 4);
}

// On a GPU, the checks take registers, of which a large group has few for each item.
TEST_F(Inside, ChecksTheLargestGroups) {
  if (select_device().getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>() < 1024)
    GTEST_SKIP() << "the device has no groups of 1024 items";
  expect(
      "cltour-run \"$SOURCE/kernels/gemm/tiled.cl\" --options -DTILE=32 --global 64x64 a=ones:4096 "
      "b=ones:4096 c=zeros:4096 m=64 k=64 n=64 --json",
      0, {"\"not_checked\": []", "\"operations\": 524288"});
}

// Both mistakes show only once out[0] has grown for a while.
TEST_F(Inside, LooksForRacesInLaterLaunchesOnlyIfAsked) {
  write_kernel(
      "  if (i == 0) out[0] += 1;\n"
      "  barrier(CLK_GLOBAL_MEM_FENCE);\n"
      "  if (i < 64 && out[0] > 2) out[1] = i;\n"
      "  if (i == 0) out[2] = sqrt(3 - out[0]);");
  const auto first = check(every_kernel + "k.cl '' 6", 0);
  EXPECT_EQ(first["launches"]["checked_for_races"], 2);
  EXPECT_TRUE(contains(output, "launch 5 of kernel k stores a NaN in `out`")) << output;
  const auto every = check(every_kernel + "k.cl '' 6", 1, "--every-launch");
  EXPECT_EQ(every["findings"][0]["kind"], "kernel-race");
  EXPECT_EQ(every["launches"]["checked_for_races"], 6);
}

TEST_F(Inside, NamesAHeaderAndTakesTheDriversSideOfEachCondition) {
  write("folder/edge.h",
        "#if __OPENCL_VERSION__ >= 110 && !defined(__SPIR__) || defined(cl_khr_fp64)\n"
        "void clear(global float* p, int i) { p[i] = 0; }\n#endif\n");
  write_kernel("  if (i == 0) clear(out, LAST);", "#include \"edge.h\"\n");
  const auto finding = check(every_kernel + "k.cl \"-I $PWD/folder -D LAST=n\"", 1)["findings"][0];
  EXPECT_EQ(finding["file"], "folder/edge.h");
  EXPECT_EQ(finding["line"], 2);
}

TEST_F(Inside, ChecksABinaryThatWasSavedUnderItAndSaysSoOfAnyOther) {
  write_kernel("  if (i == 0) out[0] = in[LAST];");
  expect(every_kernel + "k.cl -DLAST=0 1 unseen.bin", 0);
  const auto unseen = check(every_kernel + "k.cl '' 1 unseen.bin", 0);
  EXPECT_EQ(unseen["launches"]["checked"], 0);
  EXPECT_TRUE(contains(output, "1 unchecked (kernel k: it came from a binary")) << output;

  check(every_kernel + "k.cl -DLAST=n 1 seen.bin", 1);
  write("k.cl", "");
  EXPECT_EQ(check(every_kernel + "k.cl '' 1 seen.bin", 1)["findings"][0]["line"], 3);
}

TEST_F(Inside, RunsAKernelThatItCannotCheckAsItIs) {
  write_kernel("  if (0) __asm__(\"\");\n  if (i < n) out[i] = 7;");
  const auto report = check(every_kernel + "k.cl '' 3", 0);
  EXPECT_EQ(report["launches"]["unchecked"], 3);
  EXPECT_TRUE(contains(
      output, "0 launches checked, 3 unchecked (kernel k: its program has inline assembly)"))
      << output;
  EXPECT_EQ(read("checked.txt"), sh(every_kernel + "k.cl").out);
}

TEST_F(Inside, SaysSoIfTheRewriterWasNotBuilt) {
  expect("mkdir bin lib && cp $BUILD/bin/cltour-check bin && cp -r $BUILD/lib/cltour lib", 0);
  expect("bin/cltour-check -- $BUILD/tests/launches two_queues right", 1,
         {"2 unchecked (kernel copy: cltour was built without libclang", "possible",
          "declare that const"});
}

TEST_F(Inside, SaysSoIfItCannotJudgeAKernelsOrder) {
  write_kernel("  if (i == 0) out[1] = 1, mem_fence(CLK_GLOBAL_MEM_FENCE), atomic_xchg(out, 1);");
  check(every_kernel + "k.cl", 0);
  EXPECT_TRUE(contains(
      output, "not checked: races inside kernel k, which orders its items by atomics and fences"))
      << output;
}

TEST_F(Inside, FollowsGenericPointersAndNewAtomicsOnANewerPocl) {
  NEEDS_POCL7();
  write_kernel(
      "  atomic_fetch_add_explicit((global atomic_uint*)out, 1, memory_order_relaxed, "
      "memory_scope_device);\n"
      "  float own[2];\n  clear(i % 2 ? own : (float*)(out + 1 + i / 2), i % 2 ? last[0] : 0);",
      "const int last[] = {2};\nvoid clear(float* p, int i) { p[i] = 0; }\n");
  expect(on_pocl7() + "cltour-check -- " + every_kernel + "k.cl -cl-std=CL3.0", 1,
         {"just past the end of `own`", "k.cl:2 ",
          "1 finding in 2 commands; 1 launch checked, 0 unchecked\n"});
}

TEST_F(Inside, WarnsOfWhatRelaxedMathAndADecimalCommaUndo) {
  write_kernel(
      "  if (i < n && !isnan(in[i])) out[i] = in[i] * SCALE;\n  const int pair[] = {PAIR};");
  const auto warnings =
      check(every_kernel + "k.cl '-cl-fast-relaxed-math -D SCALE=0,5 -DPAIR=1,2'", 0)["warnings"];
  ASSERT_EQ(warnings.size(), 2U) << output;
  EXPECT_EQ(warnings[0]["what"], "the build option -D SCALE=0,5 seems to have a decimal comma");
  EXPECT_EQ(warnings[1]["what"], "kernel k calls isnan under relaxed math");
}

TEST_F(Inside, NamesTheKernelThatWasRunning) {
  write("k.cl",
        "kernel void quick(global const float* in, global float* out, int n) {}\n"
        "kernel void endless(global const float* in, volatile global float* out, int n) {\n"
        "  if (get_global_id(0) == 0) while (out[0] < 0) {}\n}\n");
  if (!testing_pocl()) GTEST_SKIP() << "a kernel that never ends may take a GPU with it";
  // The signal comes once the second kernel has had the time to be built and launched.
  for (const char* options : {"", "--host-only"}) {
    const auto report = check("sh -c '" + every_kernel +
                                  "k.cl > out & until grep -qs quick out; do sleep 0.1; done; "
                                  "until grep -qs \"\\\"running\\\".*endless\" "
                                  "$CLTOUR_CHECK_JOURNALS/*; do sleep 0.1; done; "
                                  "kill $!; wait $!'",
                              128 + 15, options);
    EXPECT_EQ(report["running"], Texts{"endless"}) << output;
  }
}

struct LaunchCase {
  std::string name, kind, text;
  bool is_pocls = false;  // Other drivers refuse the launch.
};

void PrintTo(const LaunchCase& one, std::ostream* stream) {
  *stream << one.name;
}

class InsideLaunch : public Inside, public testing::WithParamInterface<LaunchCase> {};

INSTANTIATE_TEST_SUITE_P(
    Check, InsideLaunch,
    testing::Values(
        LaunchCase{"packed_struct", "argument", "bytes   4 to   7  float weight"},
        LaunchCase{"empty", "portability", "a launch has no work-items", true},
        LaunchCase{"large_constant", "portability", "limit for a constant argument", true},
        LaunchCase{"linear_filter", "portability", "read_imageui with a linear filter"},
        LaunchCase{"whole_doubles", "argument", "seems to hold doubles"},
        LaunchCase{"sparse_doubles", "argument", "seems to hold doubles"},
        LaunchCase{"fractional_doubles", "argument", "seems to hold doubles"},
        LaunchCase{"overlapping_part", "kernel-race", "another argument are the same memory"},
        LaunchCase{"offset_plane", "bounds", ",32) of 32x4"},
        LaunchCase{"small_local_argument", "bounds", "`room` (local memory, 8 bytes)"},
        LaunchCase{"ends_after_an_event", "bounds", "by item 1024 of 1025"},
        LaunchCase{"compiled_and_linked", "bounds", "at index 1024 of 1024"},
        LaunchCase{"two_queues", "race", "writes buffer 1 as its argument to"}),
    [](const auto& one) { return one.param.name; });

TEST_P(InsideLaunch, IsReportedOnceAndItsTwinIsNot) {
  const auto& [name, kind, text, is_pocls] = GetParam();
  if (is_pocls && !testing_pocl()) GTEST_SKIP() << "only PoCL is known to take this launch";
  const std::string command = "\"$BUILD/tests/launches\" " + name;
  const auto wrong = check(command + " wrong", 1, "--strict");
  ASSERT_EQ(wrong["findings"].size() + wrong["warnings"].size(), 1U) << output;
  EXPECT_EQ(wrong[wrong["findings"].empty() ? "warnings" : "findings"][0]["kind"], kind);
  EXPECT_TRUE(contains(output, text)) << output;
  const auto right = check(command + " right", 0, "--strict");
  EXPECT_GT(right["launches"]["checked"], 0) << output;
  EXPECT_EQ(right["launches"]["unchecked"], 0) << output;
}

TEST_F(Inside, NamesAPythonScriptsLine) {
  if (!is_installed("python3")) GTEST_SKIP() << "Python is not installed";
  write("script.py",
        "import ctypes\n\ndef finish():\n    ctypes.CDLL(None).clFinish(None)\nfinish()\n");
  const std::string site = check("python3 script.py", 0)["warnings"][0]["second"]["site"];
  EXPECT_TRUE(site.ends_with("script.py:4")) << site;
}

// Every statement is within bounds, and free of races, whatever the numbers.
class KernelGenerator {
 public:
  explicit KernelGenerator(unsigned seed) : random_(seed) {}

  std::string program(int kernels) {
    std::string text =
        "typedef struct { float x, rest[2]; } Pair;\n"
        "float at(global const float* p, int i) { return p[i] * 0.7f + 1; }\n"
        "float* either(float* a, float* b, int which) { return which % 2 ? a : b; }\n";
    for (int k = 0; k < kernels; ++k) {
      text += fmt::format(
          "kernel void k{}(global const float* in, global float* out, int n) {{\n"
          "const int i = get_global_id(0), me = get_local_id(0);\n"
          "float a = 0.3f, own[4] = {{1, 2, 3, 4}}; float4 v = 0.1f; Pair s = {{0}};\n"
          "local float tile[8][8]; global const float* p = in;\n"
          "tile[me / 8][me % 8] = me; barrier(CLK_LOCAL_MEM_FENCE);\n",
          k);
      for (int i = 0; i < 8; ++i) text += expand(pick(statements)) + '\n';
      text += "if (i < n) out[i] += a + v.x + v.w + own[me % 4] + s.rest[1];\n}\n";
    }
    return text;
  }

 private:
  const std::string& pick(const Texts& choices) { return choices[random_() % choices.size()]; }

  // @ is a number, # an index from 0 to 63, and $ a variable.
  std::string expand(const std::string& pattern, int depth = 0) {
    std::string text;
    for (const char c : pattern) {
      const Texts* choices = c == '@'   ? (depth < 3 ? &operations : &operands)
                             : c == '#' ? &indices
                             : c == '$' ? &variables
                                        : nullptr;
      text += choices ? expand(pick(*choices), depth + 1) : std::string(1, c);
    }
    return text;
  }

  const Texts indices = {"me", "(63 - me)", "(i * 7 & 63)", "5"};
  const Texts variables = {"a",      "own[# % 4]",    "v.x",
                           "v.hi.y", "s.rest[# % 2]", "*either(own, &a, #)"};
  const Texts operands = {"$",        "in[#]", "*(p + #)",       "tile[# / 8][# % 8]",
                          "at(p, #)", "1.7f",  "vload2(#, in).y"};
  const Texts operations = {"(@ + @)",
                            "(@ * @ + @)",
                            "(@ - @ * @)",
                            "(@ / (fabs(@) + 1))",
                            "sqrt(fabs(@))",
                            "(@ > 1 ? @ : @)",
                            "as_float(as_uint(@) & ~7)",
                            "fmin(@, 9.0f)",
                            "p[mul24(#, 3)]"};
  const Texts statements = {"$ = fmin(fabs(@), 99.0f);",
                            "$ += sin(@) * cos(@);",
                            "$ /= 3;",
                            "p = (me % 2 ? in : p) + #;",
                            "v.yzw = sin((float3)(@, @, @));",
                            "for (int j = 0; j < me % 3; ++j) a = a * 0.5f + *p++;",
                            "if (i < n) out[i] = out[i] * 0.3f + @;",
                            "a = sin(@); barrier(CLK_LOCAL_MEM_FENCE); tile[me % 8][me / 8] = a; "
                            "barrier(CLK_LOCAL_MEM_FENCE);"};
  std::mt19937 random_;
};

// Three launches, since the third is of the twin that looks for no races.
TEST_F(Inside, GeneratedKernelsGiveTheSameBits) {
  const char* seed = std::getenv("CLTOUR_TEST_SEED");
  write("k.cl", KernelGenerator(seed ? std::stoi(seed) : 1).program(6));
  expect_right("k.cl '' 3", 18);
}

}  // namespace
