// Outside the checkout: the installed tree, the packages, and other projects.
#include "sandbox.hpp"

namespace {

class Install : public Sandbox {
 protected:
  void expect_consumer_works(const std::string& options) const {
    expect(
        "cmake -S \"$SOURCE/tests/project/consumer\" -B out -DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON "
        "-DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON -DCMAKE_DISABLE_FIND_PACKAGE_nlohmann_json=ON " +
            options + " && cmake --build out -j 2",
        0);
    expect("out/consumer \"$SOURCE/kernels/vector_add.cl\"", 0, {"The kernel took"});
    expect("out/multiply", 0, {"4 5\n10 11\n"});
    expect("out/consumer absent.cl", 2, {"absent.cl"});
    EXPECT_EQ(sh("find out -name 'cltour-hello*' -o -name 'cltour-tests*'").out, "");
  }
};

TEST_F(Install, GivesATreeThatWorksAfterAMove) {
  expect("cmake --install \"$BUILD\" --prefix first && mv first 'moved here'", 0);
  const std::string bin = "'moved here'/bin/";
  for (const std::string command :
       {"cltour-hello", "cltour-hello-c", "cltour-fast-matmul --kernel best -m 9 -k 9 -n 9",
        "cltour-exercise init mine"}) {
    expect(bin + command, 0);
  }
  expect(bin +
             "cltour-exercise check blur 'moved "
             "here/share/cltour/kernels/exercises/solutions/blur.cl'",
         0);
  expect(bin + "cltour-exercise check missing_wait --dir mine", 1, {"race: "});
  expect(bin + "cltour-check -- " + bin + "cltour-queue-sync --sync none", 1, {"race: "});
  expect(bin + "cltour-trace -- " + bin + "cltour-hello", 0, {"  vector_add  "});
  EXPECT_TRUE(fs::exists(path("moved here/share/cltour/samples/07_queue_sync/picture.svg")));
  // A library that was built with sanitizers needs them in its consumer too.
  expect_consumer_works("-DCMAKE_PREFIX_PATH=\"$PWD/moved here\" -DCMAKE_CXX_FLAGS='" CXX_FLAGS
                        "'");

  write("moved here/share/cltour/kernels/vector_add.cl", "its own kernel");
  expect(bin + "cltour-hello", 1, {"its own kernel"});
  expect(bin + "cltour-hello-c", 1, {"unknown type name 'its'"});
}

TEST_F(Install, CanBeFetchedFromGit) {
  if (!is_installed("git")) GTEST_SKIP() << "git is not installed";
  expect(
      "mkdir origin && cd origin && cp -r "
      "\"$SOURCE\"/{CMakeLists.txt,cmake,common,gemm,kernels,starter} . "
      "&& git init "
      "-q -b main && "
      "git add . && git -c user.name=test -c user.email=test@example.org -c commit.gpgsign=false "
      "commit -qm copy",
      0);
  expect_consumer_works("-DCMAKE_UNITY_BUILD=ON -DCLTOUR_URL=\"file://$PWD/origin\"");
}

TEST_F(Install, AddsTheMultiplyToProjectsOfTheReadersOwn) {
  const std::string installed = "find_package(cltour 0.1 REQUIRED)";
  const std::map<std::string, Texts> ways = {
      {"starter", {installed}}, {"lesson", {installed, "add_subdirectory([[" SOURCE_DIR "]] it)"}}};
  expect(R"(cmake --install "$BUILD" --prefix tree && "$SOURCE/tour" new starter &&
            "$SOURCE/tour" new lesson --from overlap && : > lesson/lesson.cpp)",
         0);
  for (const auto& [project, additions] : ways) {
    write(project + "/main.cpp", read_source("tests/project/consumer/multiply.cpp"));
    const std::string as_written = read(project + "/CMakeLists.txt");
    for (const std::string& addition : additions) {
      write(
          project + "/CMakeLists.txt",
          as_written + addition + "\ntarget_link_libraries(${PROJECT_NAME} PRIVATE cltour::gemm)");
      expect("cd " + project + R"( && cmake -S . -B build -DCMAKE_PREFIX_PATH="$OLDPWD/tree" )" +
                 "-DCMAKE_BUILD_TYPE=None -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 "
                 "-DCMAKE_CXX_FLAGS='-Werror " CXX_FLAGS "' && cmake --build build && build/" +
                 project,
             0, {"4 5\n10 11\n"});
    }
  }
}

TEST_F(Install, MakesPackages) {
  const std::string cpack = "cpack --config \"$BUILD/CPackConfig.cmake\" -B \"$PWD\" -G ";
  expect(cpack + "TGZ && tar xf cltour-*.tar.gz && cltour-*/bin/cltour-hello", 0, {"Verified"});
  if (!is_installed("dpkg-shlibdeps") || !is_installed("file"))
    GTEST_SKIP() << "a .deb needs dpkg-dev and file";
  expect(cpack + "DEB && dpkg-deb -f cltour_*.deb Depends", 0,
         {"opencl-icd", "libfmt", "libstdc++6"});
  expect("dpkg-deb -x cltour_*.deb root && root/usr/bin/cltour-check -- root/usr/bin/cltour-hello",
         0, {": 0 findings"});
}

}  // namespace
