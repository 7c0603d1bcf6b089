// cltour-check on the ordinary mistakes. check_test.cpp has the ordering rules.
#include "sandbox.hpp"

namespace {

class CheckMistakes : public Sandbox {
 protected:
  nlohmann::json report(const std::string& options, const std::string& command, int status,
                        const std::string& variables = "") const {
    expect(variables + "cltour-check --report report.json " + options + " -- " + command, status);
    return nlohmann::json::parse(read("report.json"));
  }
  const std::string mistakes = "\"$BUILD/tests/mistakes\" ";
};

enum class ReportGrade { error, warning };
// A driver may crash on some mistakes, or ends a buffer's life at a time of its own choosing.
enum class Runs { anywhere, on_pocl };

struct CheckCase {
  std::string name, kind;
  ReportGrade grade;
  std::string text;
  Runs runs = Runs::anywhere;
};

void PrintTo(const CheckCase& one, std::ostream* stream) {
  *stream << one.name;
}

std::vector<CheckCase> mistake_cases() {
  using enum ReportGrade;
  return {
      {"indivisible", "failed", warning, "local size 16 does not divide global size 600"},
      {"group_too_large", "failed", warning, "a group of 65536 work-items"},
      {"required_group", "failed", warning, "reqd_work_group_size(4, 1, 1)"},
      {"argument_size", "failed", warning,
       "argument 3 (`int count`) takes 4 bytes and was given 8"},
      {"argument_index", "failed", warning, "no argument 4: the kernel has 4"},
      {"local_with_value", "failed", warning, "is local memory, and was given a value"},
      {"arguments_unset", "failed", warning, "arguments 1 and 2 were never set"},
      {"past_the_end", "failed", warning, "2400 bytes at offset 8 run past the end of buffer 2"},
      {"null_buffer", "failed", warning, "the memory object is null"},
      {"copy_overlap", "failed", warning, "bytes 60 to 63 of buffer 2"},
      {"pixels_outside", "failed", warning, "runs past an image of 4x4"},
      {"host_pointer_unasked", "failed", warning, "there is a host pointer, but no flag"},
      {"empty_buffer", "failed", warning, "the size is 0"},
      {"wait_list_absent", "failed", warning, "the wait list is null, and its length is 1"},
      {"syntax_error", "failed", warning, "*p = undeclared;"},
      {"kernel_name", "failed", warning, "in_fours"},
      {"no_profiling", "failed", warning, "CL_QUEUE_PROFILING_ENABLE"},
      {"short_answer", "failed", warning, "there is room for 2"},
      {"call_without_a_hook", "failed", warning, "clRetainDevice returned CL_INVALID_DEVICE"},
      {"argument_released", "released", error, "buffer 1 is a kernel's argument after"},
      {"argument_freed", "released", error, "buffer 1 is a kernel's argument", Runs::on_pocl},
      {"used_after_release", "released", error, "buffer 2 is used after its last release"},
      {"released_twice", "released", error, "the event is released again", Runs::on_pocl},
      {"events_pile_up", "leak", warning, "100 events"},
      {"buffers_pile_up", "leak", warning, "50 memory objects from one line, with 50000 bytes"},
      {"changed_early", "host-memory", error, "changed"},
      {"changed_after_many", "host-memory", error, "changed"},
      {"changed_before_read_back", "host-memory", error, "changed"},
      {"changed_in_rectangle", "host-memory", error, "changed"},
      {"changed_without_polling", "host-memory", error, "changed"},
      {"changed_without_callback", "host-memory", error, "changed"},
      {"write_freed", "host-memory", error, "freed the 2400 bytes of a non-blocking write"},
      {"read_freed", "host-memory", error, "freed the 2400 bytes of a non-blocking read"},
      {"read_not_waited_for", "host-memory", error, "never waited"},
      {"reused_without_polling", "race", error, "host memory"},
      {"reused_without_destructor", "race", error, "buffer 3", Runs::on_pocl},
      {"array_for_buffer", "argument", error, "no memory object", Runs::on_pocl},
      {"handle_for_address", "argument", error, "buffer 2 itself", Runs::on_pocl},
      {"image_for_buffer", "argument", error, "is given image 3"},
      {"image_in_and_out", "argument", error, "image 3 is both read and written"},
      {"integer_for_real", "argument", warning, "the integer -7"},
      {"real_for_integer", "argument", warning, "the real number 600.0"},
      {"reads_write_only", "access", warning, "buffer 3 is CL_MEM_WRITE_ONLY"},
      {"writes_read_only", "access", warning, "buffer 3 is CL_MEM_READ_ONLY"},
      {"flag_hides_race", "race", error, R"("access":"writes")"},
      {"input_unwritten", "uninitialized", warning, "bytes 0 to 7199 of buffer 3"},
      {"elements_for_bytes", "uninitialized", warning, "bytes 600 to 2399 of buffer 3"},
      {"gap_unwritten", "uninitialized", warning, "bytes 100 to 103 of buffer 3"}};
}

class CheckMistake : public CheckMistakes, public testing::WithParamInterface<CheckCase> {};

INSTANTIATE_TEST_SUITE_P(Check, CheckMistake, testing::ValuesIn(mistake_cases()),
                         [](const auto& one) { return one.param.name; });

TEST_P(CheckMistake, IsReportedAndItsTwinIsNot) {
  const auto& [name, kind, grade, text, runs] = GetParam();
  if (name.ends_with("_freed") && contains(CXX_FLAGS, "sanitize"))
    GTEST_SKIP() << "a sanitizer may have its own free(), and stops the program";
  const std::string device = runs == Runs::on_pocl ? on_pocl() : "";
  const bool is_error = grade == ReportGrade::error;
  const auto wrong = report("", mistakes + name + " wrong", is_error ? 1 : 0, device);
  const auto& list = wrong[is_error ? "findings" : "warnings"];
  ASSERT_EQ(list.size(), 1U) << wrong.dump(2);
  EXPECT_EQ(list[0]["kind"], kind);
  EXPECT_TRUE(contains(list[0].dump(), text)) << list[0].dump(2);
  EXPECT_TRUE(contains(list[0]["second"]["site"].get<std::string>(), "mistakes.cpp:")) << list;

  const auto right = report("--strict", mistakes + name + " right", 0, device);
  EXPECT_EQ(right["not_modelled"], nlohmann::json::array());
}

TEST_F(CheckMistakes, AreFoundWithPreloadingAloneAndAsALayerAlone) {
  for (const std::string way : {"env -u OPENCL_LAYERS ", "env -u LD_PRELOAD "}) {
    const std::string output = sh("cltour-check -- " + way + mistakes + "changed_early wrong").err;
    if (contains(way, "PRELOAD") && contains(output, "no OpenCL call"))
      GTEST_SKIP() << "this loader has no layers";
    const std::string rest =
        contains(way, "PRELOAD") ? "; not checked: host memory that is freed" : "\n";
    EXPECT_TRUE(contains(output, "1 finding in 1 command" + rest)) << output;
    expect("cltour-check -- " + way + mistakes + "null_buffer wrong", 0, {"; 1 warning\n"});
  }
}

TEST_F(CheckMistakes, WarningsFailOnlyUnderStrictAndHaveTheKeysOfFindings) {
  const auto warning = report("--strict", mistakes + "indivisible wrong", 1)["warnings"].at(0);
  EXPECT_EQ(warning["code"], CL_INVALID_WORK_GROUP_SIZE);
  const auto finding = report("--svg a.svg", mistakes + "changed_early wrong", 1)["findings"].at(0);
  EXPECT_EQ(warning.size(), finding.size());
  for (const auto& member : finding.items()) EXPECT_TRUE(warning.contains(member.key()));
  EXPECT_TRUE(contains(read("a.svg"), "mistakes.cpp:"));
}

TEST_F(CheckMistakes, EachPrintsALineThatSuppressesIt) {
  for (const char* name : {"kernel_name", "argument_released", "changed_early", "integer_for_real",
                           "reads_write_only", "gap_unwritten", "events_pile_up"}) {
    const std::string command = mistakes + name + " wrong";
    sh("cltour-check -- " + command + " 2>&1 | sed -n 's/.*To suppress it: //p' > judged");
    EXPECT_GE(report("--strict --suppressions judged", command, 0)["suppressed"], 1) << name;
  }
  report("--strict --suppressions judged", mistakes + "buffers_pile_up wrong", 1);
}

TEST_F(CheckMistakes, TheSiteIsTheUsersLineThoughTheWrapperIsInlined) {
  const ProcessResult result = sh("cltour-check -- " + mistakes + "line wrong");
  EXPECT_TRUE(result.out.starts_with("mistakes.cpp:"));
  EXPECT_TRUE(contains(result.err, "/tests/tools/programs/" + result.out + "\n")) << result.err;
}

TEST_F(CheckMistakes, OneLinesRepeatsAreFoldedButNotItsDifferentArgumentsOrCauses) {
  const auto found = report("", mistakes + "one_line wrong", 0);
  std::vector<int> counts;
  for (const auto& warning : found["warnings"]) counts.push_back(warning["count"]);
  EXPECT_EQ(counts, (std::vector{2, 1, 2})) << found.dump(2);
}

TEST_F(CheckMistakes, AFewObjectsAtExitGetOneLine) {
  expect("cltour-check --strict -- " + mistakes + "buffers_pile_up right", 0,
         {"Still held at exit: 5 memory objects\n"});
  EXPECT_EQ(report("", mistakes + "buffers_pile_up wrong", 0)["held"], nlohmann::json::object());
}

TEST_F(CheckMistakes, AKilledProgramIsNotBlamedForWhatItHadNoTimeToDo) {
  report("--strict", mistakes + "killed right", 128 + 9);
}

TEST_F(CheckMistakes, TheProgramCannotSeeOurBuildOption) {
  const std::string alone = sh(mistakes + "introspect right").out;
  EXPECT_TRUE(contains(alone, "-D X=1")) << alone;
  EXPECT_EQ(sh("cltour-check -- " + mistakes + "introspect right").out, alone);
}

TEST_F(CheckMistakes, AChildInTheBackgroundIsCheckedButADaemonIsNotWaitedFor) {
  const auto late = report("", "sh -c '(sleep 0.3; " + mistakes + "changed_early wrong) &'", 1);
  EXPECT_EQ(late["findings"].size(), 1U);
  expect("timeout 60 cltour-check -- sh -c 'sleep 100 >&- 2>&- & echo $! > daemon; " + mistakes +
             "changed_early right'; status=$?; kill $(cat daemon); exit $status",
         0, {"still runs in the background"});
}

TEST_F(CheckMistakes, IgnoredSignalsStayIgnored) {
  expect("nohup cltour-check -- sh -c 'kill -HUP $$ $PPID; exit 7'", 7);
  expect("env --ignore-signal=CHLD cltour-check -- sh -c 'exit 7'", 7);
  const std::string show = "grep SigIgn /proc/self/status";
  EXPECT_EQ(sh("env --ignore-signal=CHLD cltour-check -- " + show).out,
            sh("env --ignore-signal=CHLD " + show).out);
}

TEST_F(CheckMistakes, TheNewestLoaderFindsItsEntryPoint) {
  expect("env -u OPENCL_LAYERS cltour-check -- env -u LD_PRELOAD \"$BUILD/tests/new_loader\"", 0,
         {"clFlush returned CL_OUT_OF_HOST_MEMORY", std::string(error_cause(-6))});
}

TEST_F(CheckMistakes, KernelsAreCheckedOnOclgrind) {
  expect("PATH=\"$BUILD/bin\" cltour-check --kernels -- /bin/true", 3, {"needs Oclgrind"});
  NEEDS_OCLGRIND();
  const auto run = [](const std::string& body) {
    return "\"$BUILD/tests/run_kernel\" \"kernel void k(global int* p) {\n"
           "local int t[4]; int i = get_local_id(0);\n" +
           body + "\n}\"";
  };
  const std::string barrier = "barrier(CLK_LOCAL_MEM_FENCE);";
  const std::vector<std::array<std::string, 3>> cases = {
      {"Invalid write", "p[i + 1] = 1;", "p[i] = 1;"},
      {"data race", "p[0] = i;", "atomic_add(p, i);"},
      {"divergence", "if (i < 2) " + barrier, barrier},
      {"Uninitialized", "int x; p[i] = x;", "int x = 1; p[i] = x;"},
      {"Uninitialized", "if (i < 2) t[i] = i; " + barrier + " p[i] = t[3 - i];",
       "t[i] = i; " + barrier + " p[i] = t[3 - i];"}};
  for (const auto& [what, wrong, right] : cases) {
    const auto found = report("--kernels", run(wrong), 1)["findings"];
    ASSERT_EQ(found.size(), 1U) << found.dump(2);
    EXPECT_EQ(found[0]["kind"], "kernel");
    EXPECT_EQ(found[0]["second"]["kernel"], "k");
    EXPECT_EQ(found[0]["second"]["site"], "input.cl:3");
    EXPECT_TRUE(contains(found[0]["what"].get<std::string>(), what)) << found;
    EXPECT_TRUE(contains(found[0]["details"].get<std::string>(), wrong)) << found;
    EXPECT_EQ(report("--kernels --strict", run(right), 0)["commands"], 1);
  }
  // A later process does not wipe out what an earlier one logged.
  write("both", run("p[i + 1] = 1;") + "\n" + run("p[i] = 1;"));
  EXPECT_EQ(report("--kernels", "sh both", 1)["processes"], 2);
}

TEST_F(CheckMistakes, KernelsWithForcedInliningRunOnOclgrind) {
  NEEDS_OCLGRIND();
  write("mine.sh", R"sh("$BUILD/tests/run_kernel" '
      __attribute__((__always_inline__)) static void set(global int* restrict p) { *p = 1; }
      kernel void k(global int* p) { set(p + get_global_id(0)); }')sh");
  EXPECT_EQ(report("--kernels --strict", "sh mine.sh", 0)["commands"], 1);
  expect("OCLGRIND_BUILD_OPTIONS=-cl-opt-disable cltour-check --kernels --strict -- sh mine.sh", 1,
         {"the driver cannot create it"});

  const std::string gemm = "cltour-fast-matmul -m 3 -k 5 -n 4 --kernel best --repeat 1";
  expect("cltour-check --kernels --strict -- " + gemm, 0, {"Verified"});
  expect("OCLGRIND_BUILD_OPTIONS=-cl-opt-disable cltour-check --kernels -- " + gemm, 3,
         {"the driver cannot create the kernel"});
}

TEST_F(CheckMistakes, SuggestsLookingInsideKernelsWhenAFailureIsUnexplained) {
  const std::string hint = "add --kernels";
  expect("cltour-check -- sh -c 'cltour-hello; kill -SEGV $$'", 139,
         {"status 139 (Segmentation fault)", hint});
  EXPECT_FALSE(contains(expect("cltour-check -- cltour-hello", 0), hint));
  EXPECT_FALSE(contains(expect("cltour-check -- cltour-debugging unset-argument", 1), hint));
}

TEST_F(CheckMistakes, ExplainsACodeByNumberOrName) {
  for (const std::string code :
       {"-54", "54", "CL_INVALID_WORK_GROUP_SIZE", "invalid_work_group_size"})
    expect("cltour-check --explain " + code, 0, {"CL_INVALID_WORK_GROUP_SIZE (-54)", "divide"});
  EXPECT_EQ(json("cltour-check --explain -9999")["cause"], error_cause(-9999));
  for (const std::string code : {"-29", "CL_NOTHING", "''", "-2147483648", "99999999999"})
    expect("cltour-check --explain " + code, 2, {"is no"});
  expect("cltour-check --explain -5 -- true", 2, {"runs no program"});
}

TEST_F(CheckMistakes, TheTableOfCodesIsWhatExplainSays) {
  std::string table = "|---|---|---|\n";
  for (cl_int code = 0; code >= -9999; --code) {
    if (error_name(code) == error_name(1)) continue;
    table += fmt::format("| {} | {} | {} |\n", code, error_name(code), error_cause(code));
  }
  EXPECT_TRUE(read_source("docs/error-codes.md").ends_with(table)) << "It should end with:\n"
                                                                   << table;
}

}  // namespace
