// cltour-run: arguments, results, variants and captured launches.
#include "run_fixture.hpp"
#include "support/matrix/npy.hpp"

namespace {

using RunArguments = RunFixture;

template <typename Number>
std::string npy_of(char kind, const Size& shape, const std::vector<Number>& numbers) {
  return format_npy({kind, sizeof(Number)}, shape,
                    {reinterpret_cast<const char*>(numbers.data()), bytes_of(numbers)});
}

TEST_F(RunArguments, TakeTheirTypesFromTheKernel) {
  if (!contains(select_device().getInfo<CL_DEVICE_EXTENSIONS>(), "cl_khr_fp64"))
    GTEST_SKIP() << "the device has no double";
  write("in.npy", npy_of<cl_short>('i', {2}, {-7, 9}));
  const auto report =
      json(habit +
           "kinds --global 2 --local 2 in=in.npy out=zeros:2 point=1,2,0.5f,200 pair=-4 "
           "large=18446744073709551615 spare=group absent=null --save out=out.csv");
  EXPECT_EQ(read("out.csv"), "-7,200.5,-4\n9,200.5,-4\n");
  EXPECT_EQ(report["printf"], "18446744073709551615 1\n");
  EXPECT_EQ(report["outputs"].size(), 1U);
}

TEST_F(RunArguments, AreSavedAndExpectedAfterExactlyOneLaunch) {
  // A float could not hold these.
  write("in.csv", "\uFEFFa;b\r\n16777217;-5\r\n0;2147483646\r\n");
  write("right.txt", "16777218 -4 1 2147483647\n");
  write("wrong.txt", "16777218 -4 3 2147483647\n");
  EXPECT_EQ(json(add_one +
                 "numbers=in.csv --expect numbers=right.txt --save numbers=out.npy")["verified"],
            true);
  EXPECT_EQ(read("out.npy"), npy_of<cl_int>('i', {2, 2}, {16777218, -4, 1, 2147483647}));
  expect(add_one + "numbers=in.csv --expect numbers=wrong.txt", 1,
         {"WRONG: numbers[2] (row 1, column 0) is 1, not 3: off by 2"});
}

TEST_F(RunArguments, TriplesMayComeWithTheirPadding) {
  write("three.txt", "1 2 3\n10 20 30\n100 200 300\n");
  write("four.txt", "1 2 3 9\n10 20 30 9\n100 200 300 9\n");
  write("five.txt", "1 2 3 9 9\n10 20 30 9 9\n100 200 300 9 9\n");
  const std::string add_up = habit + "add_up --global 1 out=zeros:1 ";
  for (const char* in : {"in=three.txt", "in=four.txt --save in=saved.npy", "in=saved.npy"})
    expect(add_up + in, 0, {"out = 666\n", "18 operations"});
  expect(add_up + "in=five.txt", 2, {"a row has 5 numbers"});
}

TEST_F(RunArguments, FloatsMayDifferByRoundingOnly) {
  const std::string gather =
      habit + "gather --global 3 places=iota:3 in=ones:3 out=zeros:3 --expect out=want.txt";
  write("want.txt", "2 2.000001 2\n");
  expect(gather, 0, {"Verified"});
  EXPECT_EQ(json(gather + " --tolerance 0", 1)["mismatch"]["ulp"], 4);
  for (const char* numbers : {"2 2.0001 2\n", "2 nan 2\n", "2 inf 2\n"}) {
    write("want.txt", numbers);
    expect(gather, 1, {"WRONG: out[1]"});
  }
}

TEST_F(RunArguments, ThatDoNotFitGetTheSignatureAndACommandThatWorks) {
  write("half.txt", "1.5 2 3 4\n");
  write("short.npy", npy_of<cl_int>('i', {4}, {1, 2, 3}));
  std::string output;
  for (const auto& [arguments, why] : std::vector<std::array<std::string, 2>>{
           {"", "missing: numbers"},
           {"numbers=iota:4 count=4", "no argument 'count'"},
           {"numbers=7", "no such file"},
           {"numbers=half.txt", "1.5, at index 0, does not fit the type int"},
           {"numbers=short.npy", "truncated"},
           {"numbers=same:numbers", "a buffer of its own"},
           {"numbers=zeros:99999x99999x99999", "limit"}}) {
    output = expect(add_one + arguments, 2, {why, "kernel void add_one(global int* numbers)"});
  }
  expect(output.substr(output.rfind("cltour-run ")), 0, {"numbers = 1, 1, 1, 1"});

  for (const auto& [arguments, why] : std::vector<std::array<std::string, 2>>{
           {"--local 3", "Round it up to 6"},
           {"--local 2x2", "number of dimensions"},
           {"--global 65536x65536x2", "past the limit"},
           {"--expect numbers=iota:5", "it has 5 elements, and the argument has 4"},
           {"--save numbers=absent/a.npy", "no such folder"},
           {"--expect numbers=iota:4 --expect numbers=ones:4", "twice"},
           {"--save numbers=a.png", "only an image"},
           {"--expect numbers=half.txt --save numbers=half.txt", "half.txt"}}) {
    expect(add_one + "numbers=iota:4 " + arguments, 2, {why});
  }
  expect(habit + "--global 4", 2, {"several kernels", "add_one, add_up"});
}

TEST_F(RunArguments, AnImageIsAPictureFile) {
  if (!select_device().getInfo<CL_DEVICE_IMAGE_SUPPORT>())
    GTEST_SKIP() << "the device has no images";
  expect("cltour-images --filter copy --size 16x8 --out in.png", 0);
  const std::string invert =
      habit + "invert --global 16x8 out=rgba-unorm8:zeros:16x8 sampler=nearest ";
  expect(invert + "in=in.png --save out=negative.png --expect out=in.png", 1, {"WRONG"});
  expect(invert + "in=negative.png --expect out=in.png", 0, {"Verified"});
}

using RunMistakes = RunFixture;

TEST_F(RunMistakes, AFindingEndsTheRunBeforeAnythingIsSaved) {
  const auto report = json(add_one + "numbers=iota:3 --save numbers=out.npy", 1);
  EXPECT_EQ(report["findings"][0]["kind"], "bounds");
  EXPECT_EQ(report["findings"][0]["line"], 9);
  EXPECT_EQ(report["ms"], nullptr);
  EXPECT_FALSE(fs::exists(path("out.npy")));

  write("racing.cl", "kernel void k(global int* out) { *out = get_global_id(0); }");
  write("judged", "kernel-race k\n");
  expect("cltour-run racing.cl --global 2 out=zeros:1 --suppressions judged", 0,
         {"you have suppressed"});
  expect(add_one + "numbers=iota:4 --suppressions racing.cl", 2, {"line 1 should be a kind"});
}

TEST_F(RunMistakes, AKernelThatNeverEndsOrCannotBeCheckedSaysSo) {
  write("broken.cl", "kernel void k() {\n  oops;\n}\n");
  expect("cltour-run broken.cl --global 1", 1, {"broken.cl:2:3: error"});
  write("asm.cl", "kernel void k(global int* out) { __asm__(\"\"); *out = 7; }\n");
  expect(
      "cltour-run asm.cl --global 1 out=zeros:1", 0,
      {"out = 7", "Not checked: the inside of the kernel", "Not counted: its program has inline"});
  write("endless.cl", "kernel void k(volatile global int* flag) { while (*flag == 0) {} }\n");
  expect(on_pocl() + "cltour-run endless.cl --global 1 flag=zeros:1 --timeout 1", 1,
         {"had not ended after 1 s"});
}

using RunVariants = RunFixture;

TEST_F(RunVariants, AFastOneThatIsWrongOrUnsafeNeverWins) {
  write("k.cl", R"(kernel void k(global float* out, volatile global float* slow) {
    for (int i = 0; WAY == 0 && i < 20000; ++i) out[0] += slow[0];
    out[0] = WAY == 1 ? 2 : 1;
    if (WAY == 3) slow[0] = 1;
#if WAY == 4
    __asm__("");
#endif
    float own[2] = {0, 0};
    if (WAY == 2 && own[(int)slow[0] + 2] == 12345.0f) out[0] = 3;
  })");
  const auto report =
      json("cltour-run k.cl --global 1 out=zeros:1 slow=zeros:1 --try WAY=0,1,2,oops,3,4");
  ASSERT_EQ(report["variants"].size(), 6U);
  EXPECT_TRUE(contains(report["variants"][4]["fault"].get<std::string>(), "slow[0] is 1, not 0"));
  EXPECT_TRUE(contains(report["variants"][1]["fault"].get<std::string>(), "out[0] is 2, not 1"));
  EXPECT_TRUE(contains(report["variants"][3]["fault"].get<std::string>(), "does not compile"));
  EXPECT_EQ(report["best"]["macros"]["WAY"], "0") << report["variants"].dump(1);
}

TEST_F(RunVariants, AMacroThatChangesNothingIsRefused) {
  expect(add_one + "numbers=iota:4 --try TILE=1,2", 2, {"changes nothing"});
}

TEST_F(RunVariants, ASweepTriesTheGroupsThatDivideTheLaunch) {
  write("k.cl",
        "kernel void k(global int* out) { out[get_global_id(0)] = get_local_size(0) > 30; }");
  const auto report = json("cltour-run k.cl --global 48 --local 4 out=zeros:48 --sweep");
  std::map<std::string, bool> correct;
  for (const auto& variant : report["variants"])
    correct[variant["local"].dump()] = variant["correct"];
  EXPECT_EQ(correct.erase("null"), 1U);
  EXPECT_EQ(correct, (std::map<std::string, bool>{
                         {"[4]", true}, {"[16]", true}, {"[24]", true}, {"[48]", false}}));
}

TEST_F(RunVariants, ASecondDeviceIsComparedInUlp) {
  NEEDS_OCLGRIND();
  // Of these two drivers, only PoCL knows OpenCL 3.0.
  write("k.cl",
        "kernel void k(global int* out, global float* x) { x[1] = as_float(0x3F800000 + "
        "(__OPENCL_VERSION__ > 120 ? 0 : 3)); }");
  const auto differences =
      json(on_pocl({oclgrind_library()}) +
           "cltour-run k.cl --global 1 out=zeros:1 x=zeros:2 --compare oclgrind")["compare"]
                                                                                 ["differences"];
  ASSERT_EQ(differences.size(), 1U);
  EXPECT_EQ(differences[0]["index"], 1);
  EXPECT_EQ(differences[0]["ulp"], 3);
}

class Capture : public RunFixture {
 protected:
  static std::string capture(const std::string& what) {
    return "cltour-trace --capture " + what + " -- \"$BUILD/tests/to_capture\"";
  }
};

TEST_F(Capture, ReplaysOneLaunchWithTheProgramsFilesGone) {
  write("include/scale.h", "#include \"deeper/two.h\"\n#define SCALE TWO\n");
  write("include/deeper/two.h", "#define TWO 2\n");
  const std::string printed = sh("\"$BUILD/tests/to_capture\"").out;
  const ProcessResult traced = sh(capture("blend:2 saved"));
  EXPECT_EQ(traced.out, printed);
  EXPECT_TRUE(contains(traced.err, "--capture blend DIR")) << traced.err;
  expect("rm -r include && mv saved \"it's moved\"", 0);
  const std::string replay = "cltour-run \"it's moved\"";
  expect(replay, 0, {"out = " + std::string(split(printed, '\n')[1]), "no finding"});

  const auto saved = nlohmann::json::parse(read("it's moved/launch.json"));
  EXPECT_EQ(saved["format_version"], 1);
  EXPECT_EQ(saved["arguments"]["record"]["value"], "-3,0.5");
  EXPECT_TRUE(contains(read("it's moved/out.npy"), "'<f4'"));
  expect("sed -i 's/SCALE \\* in.*/0 * in[i] + record.tag + 0 */' it*/blend.cl && " + replay +
             " record=7,0 --local 4",
         0, {"out = 7, 7, 7"});
  expect("sed -i 's/\"format_version\": 1/\"format_version\": 2/' it*/launch.json && " + replay, 2,
         {"format version 2"});
  expect("echo '{' > it*/launch.json && " + replay, 2, {"is damaged"});
}

TEST_F(Capture, NeverOverwritesAndLeavesNothingIfItFails) {
  write("include/scale.h", "#define SCALE 2\n");
  write("mine/notes", "keep");
  expect(capture("blend mine"), 2, {"not an empty folder"});
  EXPECT_EQ(read("mine/notes"), "keep");
  expect(capture("blend:4 saved"), 2, {"no launch 4", "blend (3)"});
  expect(capture("blend:0 saved"), 2, {"'0'"});
  expect("cltour-trace --capture search saved -- lesson-svm", 3, {"shared virtual memory"});
  EXPECT_EQ(sh("ls -d saved*").out, "");
}

}  // namespace
