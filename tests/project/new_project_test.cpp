// What ./tour new writes.
#include "sandbox.hpp"

namespace {

class NewProject : public Sandbox {
 protected:
  /// Lets a kernel of the built project include a header, which includes another. Then edits that.
  void expect_headers_work(const std::string& project, const std::string& folder,
                           const std::string& kernel, const std::string& program) const {
    const std::string beside = project + '/' + folder, before = read(beside + kernel);
    write(beside + kernel, "#include \"x.h\"\n" + before);
    write(beside + "x.h", "#include \"below/y.h\"\n");
    write(beside + "below/y.h", "#define FINE 1\n");
    write(project + "/build/x.h", "#error this is the current folder's\n");
    expect("cd '" + project + "/build' && ctest --output-on-failure", 0, {"Passed"});
    write(beside + "below/y.h", "#error the edit was seen\n");
    expect("'" + project + "/build/" + program + "'", 1, {"y.h:1:", "the edit was seen"});
    write(beside + kernel, before);
  }
};

using Starter = NewProject;

TEST_F(Starter, BuildsRunsAndExplainsItsFailures) {
  expect("\"$SOURCE/tour\" new '我的 project'", 0);
  expect(
      "cd '我的 project' && cmake -S . -B build && cmake --build build --verbose && build/starter "
      "&& "
      "cd build && ctest",
      0, {"-O2 -g", "Device: ", "Kernel time: ", "Verified", "100% tests passed"});
  expect_headers_work("我的 project", "", "kernel.cl", "starter");
  expect("cd '我的 project' && sed -i 's/+ y/- y/' kernel.cl && build/starter", 1, {"WRONG"});
  write("我的 project/kernel.cl", "kernel void other() {}");
  expect("'我的 project/build/starter'", 3, {"CL_INVALID_KERNEL_NAME (-46)"});
  write("我的 project/kernel.cl", "\n  oops");
  expect("'我的 project/build/starter'", 1,
         {path("我的 project/kernel.cl").string() + ":2:3: ", "oops"});
  expect("\"$SOURCE/tour\" new '我的 project'", 2, {"not an empty folder"});
  EXPECT_EQ(read("我的 project/kernel.cl"), "\n  oops");
}

TEST_F(Starter, OverwritesNothingByAnyPath) {
  write("mine/main.cpp", "my work");
  expect("ln -s mine link; ln -s nowhere dangling; mkdir empty", 0);
  for (const std::string folder : {"absent/../mine", "\"$PWD\"/absent/./../mine/", "mine/absent/..",
                                   "empty/../mine", "link", "dangling", "mine/main.cpp"}) {
    for (const std::string from : {"", " --from hello"})
      expect("\"$SOURCE/tour\" new " + folder + from, 2, {"Nothing was written"});
  }
  EXPECT_EQ(sh("find * | sort | xargs").out, "dangling empty link mine mine/main.cpp\n");
  EXPECT_EQ(read("mine/main.cpp"), "my work");
  expect("\"$SOURCE/tour\" new empty/../new/er && test -f new/er/main.cpp", 0);
}

TEST_F(Starter, KnowsALessonByAnyOfItsNames) {
  for (const std::string name :
       {"--from 7", "--from=07", "--from cltour-queue-sync", "--from samples/07_queue_sync/"}) {
    expect("rm -rf mine; \"$SOURCE/tour\" new " + name + " mine", 0);
    EXPECT_EQ(read("mine/lesson.cpp"), read_source("samples/07_queue_sync/lesson.cpp"));
    EXPECT_EQ(sh("ls mine/kernels").out, "add_multiply.cl\n");
  }
}

// For each lesson, an edit to one of its kernels that its test must notice.
const std::map<std::string, std::string> kernel_faults = {
    {"hello", "s/i < n/i < n - 1/"},
    {"ndrange", "s/get_local_id(d)/0/"},
    {"matmul", "s/uint i = 0/uint i = 1/"},
    {"profiling", "s/0.5f/0.4999f/"},
    {"build_log", "s/= squared/= -squared/"},
    {"queue_sync", "s/a\\[i\\] \\* b/a[i] + b/"},
    {"dual_device", "s/a\\[i\\] + b/a[i] - b/"},
    {"work_groups", "s/partner < left/partner < left - 1/"},
    {"debugging", "s/factor \\*/factor +/"},
    {"fast_matmul", "s/start + x < k/start + x < k - 1/"},
    {"binaries", "s/turn = 0/turn = 1/"},
    {"svm", "s/key < node/key > node/"},
    {"cluster", "s/step = 0/step = 1/"},
    {"overlap", "s/i >= count/i >= count - 1/"},
    {"images", "s/i <= radius/i < radius/"},
    {"memory", "s/tile\\[x \\* pitch + y/tile[y * pitch + x/"},
    {"atomics", "s/i < end/i < end - 1/"},
    {"stencil", "s/4.0f/3.99f/"},
    {"scan", "s/number % 3/number % 6/"},
    {"numbers", "s/sums.z + sums.w/sums.z/"},
    {"load_balance", "s/uint i = 0/uint i = 1/"}};

// The lessons that build a kernel by themselves, and one of those that use build_program.
const std::map<std::string, std::string> kernels_for_headers = {
    {"hello", "vector_add.cl"}, {"binaries", "stir.cl"}, {"ndrange", "ndrange.cl"}};

class TakenAway : public NewProject {
 protected:
  void take_away(const std::string& lesson) const {
    expect(
        R"(mkdir checkout && cp -r "$SOURCE"/{tour,LICENSE,cmake,common,kernels,samples,starter} \
                checkout && checkout/tour new '我的 lesson' --from )" +
            lesson + " && rm -r checkout",
        0);
  }

  std::string build_and_test(const std::string& options) const {
    return expect("cd '我的 lesson' && cmake -S . -B build " + options +
                      " && cmake --build build --verbose && cd build && ctest --output-on-failure",
                  0, {"100% tests passed", "Passed"});
  }
};

TEST_F(TakenAway, IsOptimizedWithLineNumbersByDefault) {
  take_away("hello");
  EXPECT_TRUE(contains(build_and_test(""), "-O2 -g"));
}

// They take turns in one build folder, so that their copies of `common` are compiled once.
TEST_F(TakenAway, EachLessonBuildsAndPassesWithTheCheckoutGone) {
  expect("mkdir build", 0);
  for (const std::string& lesson : sample_names()) {
    SCOPED_TRACE(lesson);
    take_away(lesson);
    expect(R"(cd '我的 lesson' && mv ../build . && rm -f build/lesson && if [[ -d cltour ]]; then
                diff -r cltour "$SOURCE/common" && find cltour -exec touch -d 2020-01-01 {} +; fi)",
           0);
    const std::string log = build_and_test(
        "-DCMAKE_BUILD_TYPE=None -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 "
        "-DCMAKE_CXX_FLAGS='" CXX_FLAGS "'");
    EXPECT_FALSE(contains(log, SOURCE_DIR "/common"));

    if (kernels_for_headers.contains(lesson))
      expect_headers_work("我的 lesson", "kernels/", kernels_for_headers.at(lesson), "lesson");
    if (lesson == "devices") {
      expect(with_drivers({}) + "'我的 lesson/build/lesson'", 3);
    } else {
      expect("cd '我的 lesson' && find kernels -name '*.cl' -exec sed -i '" +
                 kernel_faults.at(lesson) + "' {} + && build/lesson",
             1, {"WRONG"});
    }
    expect("mv '我的 lesson/build' . && rm -rf build/x.h '我的 lesson'", 0);
  }
}

}  // namespace
