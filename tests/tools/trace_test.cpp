#include <regex>
#include <set>

#include "sandbox.hpp"

namespace {

class Trace : public Sandbox {
 protected:
  nlohmann::json profile(const std::string& command, int status = 0,
                         const std::string& options = "") {
    output = expect("cltour-trace --report report.json " + options + " -- " + command, status);
    return nlohmann::json::parse(read("report.json"));
  }
  static nlohmann::json with(const nlohmann::json& list, const char* key,
                             const std::string& value) {
    const auto found =
        std::ranges::find_if(list, [&](const auto& one) { return one.at(key) == value; });
    return found == list.end() ? nlohmann::json() : *found;
  }

  const std::string onlooker = "\"$BUILD/tests/onlooker\" ", habits = "\"$BUILD/tests/habits\" ";
  std::string output;
};

class Onlooker : public Trace, public testing::WithParamInterface<std::string> {
 protected:
  // As the loader prefers, and with preloading alone.
  void expect_no_difference(const std::string& drivers) {
    const std::map<std::string, int> launches = {
        {"references", 6}, {"errors", 1},     {"gates", 102}, {"callbacks", 1},
        {"relay", 200},    {"threads", 1000}, {"forks", 5},   {"quick_exit", 3}};
    const ProcessResult alone = sh(drivers + onlooker + GetParam());
    ASSERT_EQ(alone.exit_code, GetParam() == "quick_exit" ? 7 : 0) << alone.err;
    for (const std::string way : {"", "env -u OPENCL_LAYERS "}) {
      const ProcessResult traced =
          sh(drivers + "cltour-trace --report r.json -- " + way + onlooker + GetParam());
      EXPECT_EQ(traced.out, alone.out) << way;
      EXPECT_EQ(traced.exit_code, alone.exit_code) << way << traced.err;
      const auto report = nlohmann::json::parse(read("r.json"));
      EXPECT_EQ(report["notes"], nlohmann::json::array());
      EXPECT_GT(report["kernels"][0]["total_ms"], 0);
      if (launches.contains(GetParam())) {
        EXPECT_EQ(report["kernels"][0]["launches"], launches.at(GetParam()));
      }
    }
  }
};

INSTANTIATE_TEST_SUITE_P(Trace, Onlooker,
                         testing::Values("properties", "references", "errors", "gates", "callbacks",
                                         "relay", "threads", "forks", "quick_exit"),
                         as_test_name);

TEST_P(Onlooker, CannotTellThatItIsTraced) {
  expect_no_difference("");
  // Oclgrind cannot run these even alone: it crashes, or its flush waits for the user event.
  if (!oclgrind_library().empty() && !contains("properties gates relay threads", GetParam()))
    expect_no_difference(with_drivers({oclgrind_library()}));
}

TEST_F(Trace, ShowsNoListThatTheDriverWouldHaveForgotten) {
  awkward("");
  const std::string command =
      "bash -c 'LD_PRELOAD=$LD_PRELOAD:./awkward.so OPENCL_LAYERS= FORGETS_LISTS=1 exec " +
      onlooker + "properties'";
  const std::string alone = sh(on_pocl() + command).out;
  EXPECT_NE(alone, sh(on_pocl() + onlooker + "properties").out);
  EXPECT_EQ(sh(on_pocl() + "cltour-trace -- " + command).out, alone);
}

class Habit : public Trace, public testing::WithParamInterface<std::string> {};

INSTANTIATE_TEST_SUITE_P(Trace, Habit,
                         testing::Values("transfers", "rebuilding", "buffers-in-a-loop",
                                         "unchanged-upload", "waiting", "tiny-transfers",
                                         "few-work-items", "local-size", "prime-size"),
                         as_test_name);

TEST_P(Habit, EarnsItsAdviceAndItsTwinDoesNot) {
  const std::string kind = GetParam() == "prime-size" ? "local-size" : GetParam();
  if (kind == "few-work-items" && select_device().getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>() == 1)
    GTEST_SKIP() << "one group fills a device with one compute unit";
  const auto advice = with(profile(habits + GetParam() + " bad")["advice"], "kind", kind);
  ASSERT_FALSE(advice.is_null()) << output;
  EXPECT_TRUE(contains(output, "Advice (" + kind + ")"));
  EXPECT_TRUE(contains(read_source("docs/trace.md"), "(../" + advice["lesson"].get<std::string>()));

  const std::map<std::string, std::string> lines = {
      {"transfers", "uploads"},     {"unchanged-upload", "uploads"},  {"tiny-transfers", "uploads"},
      {"rebuilding", "rebuilding"}, {"buffers-in-a-loop", "buffers"}, {"waiting", "waits"}};
  const std::string source = read_source("tests/tools/programs/habits.cpp");
  const auto mark =
      source.find("The line of " + (lines.contains(kind) ? lines.at(kind) : "launches"));
  const auto line = std::ranges::count(source.substr(0, mark), '\n') + 1;
  EXPECT_TRUE(advice["site"].get<std::string>().ends_with(fmt::format("habits.cpp:{}", line)))
      << advice;

  EXPECT_TRUE(with(profile(habits + GetParam() + " good").at("advice"), "kind", kind).is_null())
      << output;
}

TEST_F(Trace, KeepsQuietAboutAHabitThatCostsLittle) {
  for (const std::string kind : {"waiting", "tiny-transfers", "few-work-items"})
    EXPECT_TRUE(with(profile(habits + kind + " rare").at("advice"), "kind", kind).is_null())
        << output;
}

TEST_F(Trace, SaysThatAFirstRunCompiles) {
  const std::string cold = on_pocl() + "POCL_CACHE_DIR=$PWD/cold cltour-trace -- ";
  expect(cold + "lesson-hello", 0, {"run it again"});
  EXPECT_FALSE(contains(expect(cold + "lesson-devices", 0), "run it again"));
}

TEST_F(Trace, AgreesWithTheProgramsOwnEvents) {
  const auto report = profile(onlooker + "own_times");
  std::vector<double> ms;
  double total_ms = 0;
  for (const std::string_view line : split(output, '\n')) {
    if (line.starts_with("ns: "))
      total_ms += ms.emplace_back(std::stod(std::string(line.substr(4))) / 1e6);
  }
  const auto& kernel = report["kernels"][0];
  EXPECT_EQ(kernel["name"], "work");
  EXPECT_EQ(kernel["launches"], 5);
  EXPECT_NEAR(kernel["total_ms"], total_ms, 1e-6);
  EXPECT_NEAR(kernel["median_ms"], median(ms), median(ms) / 100);
  const std::size_t longest = std::ranges::max_element(ms) - ms.begin();
  EXPECT_EQ(kernel["global"][0],
            (std::array{1 << 18, 1 << 10, 1 << 14, 1 << 16, 1 << 12}.at(longest)));
  EXPECT_EQ(kernel["local"][0], 16);
  EXPECT_EQ(kernel["sizes_vary"], true);
  EXPECT_TRUE(contains(output, fmt::format("local memory: {}\n", kernel["local_bytes"].dump())));
  EXPECT_TRUE(
      contains(output, fmt::format("private memory: {}\n", kernel["private_bytes"].dump())));

  EXPECT_NEAR(report["kernels_ms"], total_ms, total_ms / 50);
  double parts_ms = 0;
  for (const char* part : {"set_up_ms", "building_ms", "kernels_ms", "transfers_ms", "idle_ms"})
    parts_ms += report[part].get<double>();
  EXPECT_NEAR(parts_ms, report["wall_ms"], 1e-3);
  const auto wait = with(report["blocked"], "call", "clWaitForEvents");
  EXPECT_EQ(wait["calls"], 5);
  EXPECT_TRUE(contains(wait["site"].get<std::string>(), "onlooker.cpp:")) << wait;
}

TEST_F(Trace, CountsTheBytesOfEachKindOfTransfer) {
  const auto report = profile(onlooker + "transfers");
  std::map<std::string, std::pair<int, int>> seen;
  for (const auto& one : report["transfers"]) seen[one["kind"]] = {one["count"], one["bytes"]};
  const decltype(seen) expected = {{"create", {1, 7000}}, {"write", {2, 1000 + 5 * 2 * 16}},
                                   {"read", {1, 600}},    {"copy", {1, 3000}},
                                   {"fill", {1, 4000}},   {"map", {1, 5000}},
                                   {"unmap", {1, 5000}}};
  EXPECT_EQ(seen, expected);
}

TEST_F(Trace, ReportsAfterACrashOrCtrlC) {
  auto kernel = profile(onlooker + "killed", 128 + 9)["kernels"][0];
  EXPECT_EQ(kernel["launches"], 3);
  EXPECT_GT(kernel["total_ms"], 0);

  const auto report =
      profile("env --default-signal=INT " + onlooker + "interrupted", 128 + 2, "--calls");
  EXPECT_EQ(report["kernels"][0]["launches"], 4);
  EXPECT_TRUE(contains(output, "1 command could not be timed")) << output;
  EXPECT_TRUE(
      std::regex_search(output, std::regex(R"(clFinish\(command_queue=\w+\) did not return)")));
}

TEST_F(Trace, LogsEachCallOnceWithItsArguments) {
  profile(onlooker + "errors", 0, "--calls");
  write("log", output);
  for (const std::string line :
       {"clCreateBuffer(context=0x.*, flags=CL_MEM_READ_WRITE, size=1048576, host_ptr=NULL) = "
        "0x.*, CL_SUCCESS",
        "clCreateKernel(program=0x.*, kernel_name=\"work\")",
        "clSetKernelArg(kernel=0x.* work, arg_index=1, arg_size=512, arg_value=NULL) = CL_SUCCESS",
        "global_work_size={10}, local_work_size={3}, .* = CL_INVALID_WORK_GROUP_SIZE",
        "local_work_size={16}, .* event=NULL) = CL_SUCCESS",
        "blocking_map=CL_TRUE, map_flags=CL_MAP_READ, .* = NULL, CL_INVALID_VALUE",
        "clCreateCommandQueue(.* properties=0) = "}) {
    EXPECT_EQ(sh("grep -c '" + line + "' log").out, "1\n") << line << '\n' << output;
  }
}

TEST_F(Trace, AddsUpProcessesAndSeesThemBuildTheSame) {
  // With a GPU's driver installed, set-up dwarfs the builds. So does a first build, with no cache.
  const std::string program = on_pocl() + onlooker + "quick_exit";
  sh(program);
  const auto report =
      profile("bash -c 'for i in 1 2 3 4; do " + program + "; done; exit 5'", 5, "--trace t.json");
  EXPECT_EQ(report["processes"], 4);
  EXPECT_EQ(report["kernels"][0]["launches"], 12);
  EXPECT_EQ(sh("grep -c 'process [0-9]*, queue 1' t.json").out, "4\n");
  EXPECT_TRUE(contains(output, "3 builds repeated")) << output;
}

TEST_F(Trace, TellsDevicesApartAndDrawsThem) {
  expect(paired_as("shared-context") +
             "cltour-trace --report r.json --svg t.svg -- cltour-dual-device",
         0, {"[2] is "});
  const auto report = nlohmann::json::parse(read("r.json"));
  EXPECT_EQ(report["devices"].size(), 2U);
  std::set<std::string> used;
  for (const auto& kernel : report["kernels"]) {
    for (const auto& device : kernel["devices"]) used.insert(device["name"].get<std::string>());
  }
  EXPECT_EQ(used.size(), 2U);
  for (const char* text : {"host thread 1", "queue 1 [1]", " [2]: "})
    EXPECT_TRUE(contains(read("t.svg"), text)) << text;
}

TEST_F(Trace, PutsEachCommandAfterItsCallOnOneClock) {
  profile(onlooker + "threads", 0, "--trace t.json --svg t.svg");
  using Point = std::pair<int, double>;  // A lane and a time.
  std::map<Point, std::string> slices;
  std::map<int, double> lane_end;
  std::map<int, std::map<std::string, Point>> arrows;
  const auto trace = nlohmann::json::parse(read("t.json"));
  for (const auto& event : trace["traceEvents"]) {
    if (event["ph"] == "M") continue;
    const Point point{event["tid"], event["ts"]};
    if (event["ph"] != "X") {
      arrows[event["id"]][event["ph"]] = point;
      continue;
    }
    slices[point] = event["name"];
    EXPECT_GE(point.second, lane_end[point.first] - 1e-4) << "Perfetto drops slices that overlap";
    lane_end[point.first] = point.second + event["dur"].get<double>();
  }
  EXPECT_EQ(lane_end.size(), 10U);  // Five threads, and five queues.
  EXPECT_EQ(arrows.size(), 1000U);
  for (auto& [id, ends] : arrows) {
    EXPECT_EQ(slices[ends["s"]], "clEnqueueNDRangeKernel");
    EXPECT_EQ(slices[ends["f"]], "work");
    EXPECT_LE(ends["s"].second, ends["f"].second);
  }
}

TEST_F(Trace, GivesNoFigureFromDummyTimestamps) {
  for (const std::string first : {"0", "123456789000"}) {
    // The driver has to lie below the tool, which a layer would pass by.
    awkward("");
    const auto report =
        profile("bash -c 'LD_PRELOAD=$LD_PRELOAD:./awkward.so OPENCL_LAYERS= DUMMY_TIMES=" + first +
                    " exec " + onlooker + "quick_exit'",
                7);
    EXPECT_TRUE(contains(output, "dummy timestamps")) << output;
    EXPECT_FALSE(contains(output, "idle"));
    EXPECT_EQ(report["kernels"][0]["launches"], 3);
    EXPECT_TRUE(report["kernels"][0]["total_ms"].is_null());
    EXPECT_TRUE(report["kernels_ms"].is_null());
  }
}

// Below the tracer, the checker would see an event that it leaked or released twice.
TEST_F(Trace, RunsWithTheCheckerEitherWayRound) {
  for (const std::string tools :
       {"cltour-trace -- cltour-check --strict -- ", "cltour-check --strict -- cltour-trace -- "})
    expect(tools + "\"$BUILD/tests/many_commands\" 100 in-order", 0,
           {"0 findings in 100 commands; 100 launches checked", "\n  k            100  "});
}

TEST_F(Trace, RecordsNoMoreForMoreCommands) {
  const std::string program = "\"$BUILD/tests/many_commands\" 30000 in-order";
  EXPECT_EQ(
      sh("cltour-trace -- bash -c '" + program + "; cat $CLTOUR_TRACE_JOURNALS/* | wc -c'").out,
      "524288\n");
}

TEST_F(Trace, AsksAboutEachCommandAFewTimesHoweverManyQueuesWait) {
  write("count.cpp", R"(
    #include <dlfcn.h>
    #include <unistd.h>
    extern "C" int clGetEventInfo(void* event, unsigned what, size_t room, void* to, size_t* size) {
      write(1, "?", 1);
      return decltype(&clGetEventInfo)(dlsym(RTLD_NEXT, __func__))(event, what, room, to, size);
    })");
  expect("c++ -w -shared -fPIC count.cpp -o count.so", 0);
  const ProcessResult result = sh(on_pocl() + R"(cltour-trace --report r.json -- bash -c \
      'LD_PRELOAD=$LD_PRELOAD:./count.so OPENCL_LAYERS= exec "$BUILD/tests/many_queues" 500')");
  EXPECT_GE(result.out.size(), 500U);
  EXPECT_LT(result.out.size(), 500U * 100);
  const auto report = nlohmann::json::parse(read("r.json"));
  EXPECT_EQ(report["transfers"][0]["count"], 500);
  EXPECT_EQ(report["notes"], nlohmann::json::array()) << "each is timed at its own wait";
}

TEST_F(Trace, LeavesTheProgramItsInputAndOutputAndRefusesClearly) {
  const ProcessResult result = sh("echo 'a b' | cltour-trace -- sh -c 'cat; echo \"$1\"' - --json");
  EXPECT_EQ(result.out, "a b\n--json\n");
  EXPECT_EQ(result.exit_code, 3);
  EXPECT_TRUE(contains(result.err, "no OpenCL call was seen"));
  expect("cltour-trace --svg a.svg --trace a.json -- false", 3, {"ended with status 1"});
  EXPECT_FALSE(contains(read("a.svg"), "nan") || contains(read("a.svg"), "inf"));
  expect("cltour-trace -- ./absent", 2, {"cannot run ./absent"});
  expect("cltour-trace", 2, {"name a program"});
  expect("cltour-trace --report no/folder.json -- cltour-hello", 3,
         {"vector_add", "cannot write no/folder.json"});
}

}  // namespace
