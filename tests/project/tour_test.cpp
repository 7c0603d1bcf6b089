#include <regex>

#include "sandbox.hpp"

namespace {

using Tour = Sandbox;

TEST_F(Tour, NamesItsProgramsAndWhatIsMissing) {
  expect("\"$SOURCE/tour\" --help", 0, {"queue-sync", "hello-c"});
  expect("\"$SOURCE/tour\" intercept", 2, {"no program named 'intercept'", "exercise run trace"});
  expect("\"$SOURCE/tour\" 99", 2, {"no lesson named '99'"});
  expect("\"$SOURCE/tour\" nonsense", 2, {"there is no program named 'nonsense'"});
  // A machine with a shell and little else.
  const std::string bare =
      "unset CXX; mkdir -p bare; for tool in bash dirname readlink getconf basename cut tr "
      "xargs echo sed; do ln -sf $(type -P $tool) bare; done; ";
  expect(bare + "PATH=$PWD/bare \"$SOURCE/tour\"", 3,
         {"a C++20 compiler", "CMake", "package manager"});
  write("bare/id", "#!/bin/sh\necho 1000\n");
  write("bare/apt-get", "#!/bin/sh\necho > installed\n");
  expect("chmod +x bare/id bare/apt-get; unset CXX; echo n | PATH=$PWD/bare \"$SOURCE/tour\"", 3,
         {"sudo apt-get install -y g++ cmake", "Run that now?"});
  EXPECT_FALSE(fs::exists(path("installed")));
}

// A machine whose CMake, compiler and apt-get only pretend, and note in `steps` what they are
// asked. It has every package but those in `absent`.
class PretendedTour : public Sandbox {
 protected:
  PretendedTour() {
    write("absent", "");
    write("fake/id", "#!/bin/sh\necho 0\n");
    write("fake/oclgrind", "#!/bin/sh\n");
    write("fake/c++", "#!/bin/sh\nsource=$(cat); ! echo \"$source\" | grep -qFf absent\n");
    write("fake/apt-get", R"(#!/bin/sh
      echo chatter
      [ $1 = update ] && exit
      [ -e offline ] && echo no network && exit 100
      shift 3; echo "install $*" >> steps; : > absent)");
    write("fake/cmake", R"sh(#!/bin/bash
      case $1 in
        --version) echo cmake version 3.25.1 ;;
        -S) echo configure >> steps; echo "-- chatter"; mkdir -p out/bin; touch out/Makefile
            sed 's/libdwfl.h/the tools/; s/gtest.h/the tests/; s/^/CLTOUR_LEFT_OUT:/' absent \
              > out/CMakeCache.txt ;;
        *) target=${*: -1}
           [[ $target == layers || -e out/$target ]] && exit
           echo "build $target" >> steps
           for i in {10..60}; do printf '[ %s%%] Building chatter\nchatter\n' $i; done
           [[ -e break-$target ]] && echo "a.cpp:1:1: error: oops" >&2 && exit 2
           touch out/$target
           for name in $(grep "^${target#part-}" "$SOURCE/samples/reading-order.txt") ${target#cltour-}; do
             ln -sf "$PWD/fake/sample" out/bin/cltour-$name
           done ;;
      esac)sh");
    write("fake/sample", R"sh(#!/bin/sh
      name=${0##*/cltour-}; echo "run $name" >> steps; echo "$name speaks"
      exit $(cat status-$name 2>/dev/null))sh");
    sh("chmod +x fake/*");
  }

  const std::string tour_ =
      "CXX= OCL_ICD_VENDORS=any PATH=$PWD/fake:$PATH CLTOUR_BUILD_DIR=$PWD/out \"$SOURCE/tour\"";
};

TEST_F(PretendedTour, RunsEverySampleInTheReadmesOrderAndSaysLittleElse) {
  const std::string output = expect(tour_ + " 2>&1", 0);
  EXPECT_TRUE(output.starts_with(
      "Configuring...\nBuilding devices...\n\n=== cltour-devices ===\ndevices speaks\n"))
      << output;
  EXPECT_TRUE(contains(output, "\nBuilding hello to dual-device...\n"));
  EXPECT_FALSE(contains(output, "chatter")) << output;
  EXPECT_TRUE(read("steps").ends_with("run cluster\nbuild programs\n"));
  EXPECT_LT(read("steps").find("run devices"), read("steps").find("build part-hello"));

  const std::string readme = read_source("README.md");
  const std::regex row(R"(\n\| \[\d+\. [^\]]*\]\(samples/\d+_(\w+)/)");
  Texts listed;
  for (std::sregex_iterator one(readme.begin(), readme.end(), row), end; one != end; ++one)
    listed.push_back((*one)[1]);
  EXPECT_TRUE(std::ranges::is_permutation(listed, sample_names()));
  EXPECT_EQ(sh("sed -n 's/^run //p' steps | grep -vx hello-c | uniq | tr - _ | xargs").out,
            join(listed, " ") + '\n');
}

TEST_F(PretendedTour, InstallsWhatOnlyToolsAndTestsNeedAfterTheLessons) {
  write("absent", "png.h\nlibdwfl.h\ngtest.h\n");
  write("fake/apt-get",
        read("fake/apt-get") +
            "; [ $1 = libpng-dev ] && printf 'libdwfl.h\\ngtest.h\\n' > absent; true");
  EXPECT_FALSE(contains(expect(tour_, 0), "chatter"));
  EXPECT_TRUE(read("steps").starts_with("install libpng-dev\nconfigure\n")) << read("steps");
  EXPECT_TRUE(read("steps").ends_with(
      "run cluster\ninstall libdw-dev libgtest-dev\nconfigure\nbuild programs\n"))
      << read("steps");
}

TEST_F(PretendedTour, InstallsOnlyWhatOneProgramNeeds) {
  write("absent", "libdwfl.h\ngtest.h\n");
  EXPECT_EQ(sh(tour_ + " hello").out, "hello speaks\n");
  EXPECT_EQ(expect(tour_ + " hello", 0),
            "hello speaks\n");  // It is built, so there is no progress.
  expect(tour_ + " check", 0, {"Building cltour-check...\n"});
  EXPECT_EQ(read("steps"),
            "configure\nbuild cltour-hello\nrun hello\nrun hello\n"
            "install libdw-dev\nconfigure\nbuild cltour-check\nrun check\n");
}

TEST_F(PretendedTour, KeepsItsProgressOnOneLineOfATerminal) {
  if (!is_installed("script")) GTEST_SKIP() << "script is not installed";
  write("run.sh", tour_ + " hello");
  const std::string screen = expect("script -qec 'bash run.sh' /dev/null", 0, {"hello... 60%"});
  EXPECT_TRUE(screen.ends_with("\r\033[Khello speaks\r\n")) << screen;
  EXPECT_EQ(std::ranges::count(screen, '\n'), 1) << screen;
}

TEST_F(PretendedTour, SaysWhenItLeavesTestsOut) {
  write("fake/ctest", "#!/bin/sh\necho \"$@\"\n");
  expect("chmod +x fake/ctest; " + tour_ + " test -R Hello", 0,
         {"Leaving out", "error --label-exclude elsewhere -R Hello\n"});
  EXPECT_FALSE(
      contains(expect(tour_ + " test --all -R Hello", 0, {"error -R Hello\n"}), "Leaving"));
}

TEST_F(PretendedTour, ShowsTheCompilersOutputOnFailure) {
  for (const auto& [target, arguments] :
       {std::pair{"part-hello", ""}, {"cltour-svm", " svm"}, {"all", " test"}}) {
    write(std::string("break-") + target, "");
    const ProcessResult result = sh(tour_ + arguments);
    EXPECT_EQ(result.exit_code, 3);
    EXPECT_TRUE(contains(result.err, "a.cpp:1:1: error: oops")) << result.err;
    EXPECT_FALSE(contains(result.err, "%]") || contains(result.out, "hello speaks"));
  }
}

TEST_F(PretendedTour, SumsUpWhatFailedOrWasSkipped) {
  write("status-svm", "77");
  write("status-matmul", "1");
  expect(tour_, 1, {"FAILED   matmul ", "skipped  svm ", "ok       cluster       cluster speaks"});
  write("absent", "libdwfl.h\n");
  write("offline", "");
  expect(tour_, 3, {"no network", "ok       cluster ", "FAILED   tools "});
}

TEST_F(Tour, ConfiguresWithoutWhatOnlyToolsAndTestsNeed) {
  const std::string configure = "cmake -S \"$SOURCE\" -B out ";
  const std::string targets = " && cmake --build out --target help";
  EXPECT_FALSE(contains(
      expect(configure + "-DDW_LIBRARY=OFF" + targets, 0, {"libdw is missing", "part-devices"}),
      "cltour-check"));
  expect(configure + "-UDW_LIBRARY -DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON" + targets, 0,
         {"GoogleTest is missing", "cltour-check"});
  expect("grep '^CLTOUR_LEFT_OUT:.*the tests' out/CMakeCache.txt", 0);  // ./tour looks for that.
  expect("ctest --test-dir out", 8, {"GoogleTest is missing"});
}

TEST_F(Tour, RefusesALessonThatIsNotThere) {
  expect("\"$SOURCE/tour\" lesson", 2, {"no lesson named ''", "queue-sync"});
  expect("\"$SOURCE/tour\" new mine --from hello-c", 2, {"no lesson named 'hello-c'"});
  expect("\"$SOURCE/tour\" new mine --from", 2, {"no lesson named"});
  expect("\"$SOURCE/tour\" new --from 3", 2, {"name one folder"});
  EXPECT_FALSE(fs::exists(path("mine")));
}

// The build runs this script before it compiles anything.
TEST_F(Tour, RefusesAnIncludeThatCrossesALayer) {
  const std::string check = "cmake -D ROOT=\"$PWD\" -P \"$SOURCE/cmake/CheckLayers.cmake\"";
  write("samples/03_ndrange/explore/main.cpp", "#include \"support/support.hpp\"\n");
  expect(check, 0);
  for (const auto& [file, header] : std::vector<std::pair<std::string, std::string>>{
           {"common/src/a.cpp", "<unistd.h>"},
           {"common/src/a.cpp", "\"support/os/system.hpp\""},
           {"gemm/src/a.cpp", "\"support/cli/command_line.hpp\""},
           {"gemm/src/a.cpp", "<nlohmann/json.hpp>"},
           {"support/os/a.cpp", "\"common/src/strings.hpp\""},
           {"tools/bench/a.cpp", "\"gemm/internal/plan.hpp\""},
           {"samples/03_ndrange/lesson.cpp", "\"support/support.hpp\""},
           {"samples/03_ndrange/main.cpp", "<fmt/format.h>"},
           {"samples/03_ndrange/explore/a.cpp", "\"../../02_hello/lesson.hpp\""},
           {"tools/bench/a.cpp", "<common/src/strings.hpp>"},
           {"tools/check/intercept/a.cpp", "\"cltour/errors.hpp\""},
           {"tests/unit/a.cpp", "\"../../common/src/includes.hpp\""}}) {
    write(file, "#include " + header + "\n");
    expect(check, 1, {file + " may not use this"});
    fs::remove(path(file));
  }
}

}  // namespace
