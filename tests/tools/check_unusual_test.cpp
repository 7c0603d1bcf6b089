// cltour-check in circumstances that could blind it or mislead it.
#include "sandbox.hpp"

namespace {

struct Circumstance {
  std::string name, kind, text;
  std::string not_checked;  ///< Part of what the last line must name, if anything.
};

void PrintTo(const Circumstance& one, std::ostream* stream) {
  *stream << one.name;
}

std::vector<Circumstance> circumstances() {
  const std::string unset = "Uninitialized address used to read from global memory";
  return {{"after_lookup", "host-memory", "changed"},
          {"after_command_buffer", "host-memory", "changed", "clEnqueueCommandBufferKHR"},
          {"after_unknown_command", "host-memory", "changed", "in flight at clEnqueueMemcpyINTEL"},
          {"after_svm", "host-memory", "changed", "SVM"},
          {"copied_to_svm", "host-memory", "changed", "SVM"},
          {"among_many_transfers", "host-memory", "changed"},
          {"one_array_in_a_loop", "host-memory", "changed"},
          {"behind_a_typedef", "argument", "pass a cl_float"},
          {"released_long_ago", "released", "buffer 1 is used after"},
          {"image_halves", "mapped", "image 2"},
          {"named_like_built_ins", "race", R"("argument":"dot")"},
          {"one_input_without_const", "race", "buffer 1"},
          {"reallocated", "host-memory", "\"realloc\""},
          {"partly_unmapped", "host-memory", "\"munmap\""},
          {"remapped", "host-memory", "\"mremap\""},
          {"freed_under_a_command", "host-memory", "that buffer 2 lives in, while a command"},
          {"freed_under_a_buffer", "host-memory", "buffer 2 is used after the host freed"},
          {"copied_during_a_read", "host-memory", "CL_MEM_COPY_HOST_PTR"},
          {"leak_before_abrupt_exit", "leak", "50 memory objects"},
          {"ends_while_running", "unfinished", "clEnqueueFillBuffer"},
          {"host_pointer", "kernel", unset},
          {"filled_in_parts", "kernel", unset},
          {"half_filled", "kernel", unset, "the unwritten part of buffer 2"},
          {"mapped_both_ways", "kernel", unset},
          {"after_a_released_buffer", "kernel", "Uninitialized value written"},
          {"image_functions", "kernel", unset},
          {"threads", "kernel", unset},
          {"threads_with_callbacks", "kernel", unset},
          {"flush_before_gate", "kernel", unset},
          {"thread_opens_gate", "kernel", unset}};
}

class CheckUnusual : public Sandbox, public testing::WithParamInterface<Circumstance> {};

INSTANTIATE_TEST_SUITE_P(Check, CheckUnusual, testing::ValuesIn(circumstances()),
                         [](const auto& one) { return one.param.name; });

TEST_P(CheckUnusual, IsReportedAndItsTwinIsNot) {
  const auto& [name, kind, text, not_checked] = GetParam();
  if (kind == "kernel") {
    NEEDS_OCLGRIND();
  }
  const bool needs_usm = name == "after_unknown_command";
  if (needs_usm) {
    NEEDS_POCL7();
  }
  if (name.starts_with("freed_") && contains(CXX_FLAGS, "sanitize"))
    GTEST_SKIP() << "a sanitizer may have its own free(), and stops the program";
  const std::string command = fmt::format(
      "mkdir -p 'a b'; TMPDIR=\"$PWD/a b\" {}cltour-check --strict --report report.json {} -- "
      "env TMPDIR= \"$BUILD/tests/unusual\" {} ",
      needs_usm ? on_pocl7() : on_pocl(), kind == "kernel" ? "--kernels" : "", name);

  const ProcessResult right = sh(command + "right");
  if (right.exit_code == 77) GTEST_SKIP() << "this PoCL lacks the extension";
  EXPECT_EQ(right.exit_code, 0) << right.err;
  const std::string_view last_line = split(trim(right.err), '\n').back();
  EXPECT_EQ(contains(last_line, "; not checked: "), !not_checked.empty()) << right.err;
  EXPECT_TRUE(contains(last_line, not_checked)) << right.err;
  const auto gaps = nlohmann::json::parse(read("report.json")).at("not_modelled");
  EXPECT_TRUE(not_checked.empty() ? gaps.empty() : contains(gaps.dump(), not_checked)) << gaps;

  expect(command + "wrong", 1);
  const auto wrong = nlohmann::json::parse(read("report.json"));
  ASSERT_EQ(wrong["findings"].size() + wrong["warnings"].size(), 1U) << wrong.dump(2);
  const auto& report = wrong[wrong["findings"].empty() ? "warnings" : "findings"][0];
  EXPECT_EQ(wrong["findings"].empty(),
            kind == "leak" || kind == "unfinished" || kind == "argument");
  EXPECT_EQ(report["kind"], kind);
  EXPECT_TRUE(contains(report.dump(), text)) << report.dump(2);
}

using CheckAllocator = Sandbox;

TEST_F(CheckAllocator, IsNamedAsNotCheckedIfItIsTheProgramsOwn) {
  write("own.c", "void __libc_free(void*);\nvoid free(void* block) { __libc_free(block); }\n");
  expect("cc -shared -fPIC own.c -o own.so", 0);
  expect(
      on_pocl() +
          "LD_PRELOAD=./own.so cltour-check -- \"$BUILD/tests/unusual\" among_many_transfers right",
      0, {"not checked: host memory that is freed too early"});
}

TEST_F(CheckAllocator, LeavesTheDynamicLinkersMessageAlone) {
  write("main.c", R"(#include <dlfcn.h>
    #include <stdio.h>
    #include <stdlib.h>
    int main(void) {
      dlopen("nowhere.so", RTLD_NOW);
      free(realloc(malloc(1), 100));
      return printf("%s", dlerror()) < 0;
    })");
  expect("cc main.c -o main", 0);
  EXPECT_TRUE(contains(sh("cltour-check -- ./main").out, "nowhere.so: cannot open"));
}

using CheckThreads = Sandbox;

// The dynamic linker holds a lock of its own while a library's constructor runs.
TEST_F(CheckThreads, ReportWhileAnotherLoadsALibraryThatCallsOpenCl) {
  write("library.c", R"(
    #include <semaphore.h>
    #include <unistd.h>
    extern sem_t loading;
    int clFinish(void* queue);
    __attribute__((constructor)) static void start(void) {
      sem_post(&loading);
      usleep(300000);
      clFinish(0);
    })");
  write("main.c", R"(
    #include <dlfcn.h>
    #include <pthread.h>
    #include <semaphore.h>
    sem_t loading;
    int clFinish(void* queue);
    static void* load(void* name) { return dlopen(name, RTLD_NOW); }
    int main(void) {
      pthread_t thread;
      sem_init(&loading, 0, 0);
      clFinish(0);
      pthread_create(&thread, 0, load, "./library.so");
      sem_wait(&loading);
      clFinish(0);
      return pthread_join(thread, 0);
    })");
  expect("cc -shared -fPIC library.c -o library.so && cc main.c -rdynamic -lOpenCL -o main", 0);
  expect("timeout 60 cltour-check -- ./main", 0, {"CL_INVALID_COMMAND_QUEUE"});
}

using CheckCost = Sandbox;

TEST_F(CheckCost, MemoryDoesNotGrowWithTransfersThatOnlyCallbacksSeeComplete) {
  if (contains(CXX_FLAGS, "sanitize")) GTEST_SKIP() << "a sanitizer holds on to freed memory";
  const auto peak_kib = [&](const std::string& count) {
    const ProcessResult result =
        sh(on_pocl() + "cltour-check --strict -- \"$BUILD/tests/never_waits\" " + count);
    EXPECT_EQ(result.exit_code, 0) << result.err;
    return std::stol(result.out);
  };
  // To remember each of them would take over 30 MiB.
  EXPECT_LT(peak_kib("100000") - peak_kib("5000"), 15 << 10);
}

}  // namespace
