#include "sandbox.hpp"

namespace {

using Tour = Sandbox;

TEST_F(Tour, NamesItsProgramsAndWhatIsMissing) {
  expect("\"$SOURCE/tour\" --help", 0, {"queue-sync", "hello-c"});
  expect("\"$SOURCE/tour\" intercept", 2, {"no program named 'intercept'", "exercise trace"});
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
