#include <unistd.h>

#include "sandbox.hpp"

namespace {

class Binaries : public Sandbox {
 protected:
  // Starts once through the cache, expects the right result, and returns the state of the file.
  std::string found(const std::string& settings = "", const std::string& options = "") const {
    const auto report = json(settings + "cltour-binaries --from binary --cache saved " + options);
    EXPECT_EQ(report["verified"], true);
    EXPECT_EQ(report["kept"], true);
    return report["found"];
  }
  std::string saved_file() const {
    return "saved/" + fs::directory_iterator(path("saved"))->path().filename().string();
  }
  std::string loading_nothing() const { return awkward("BINARIES=2"); }
};

TEST_F(Binaries, LoadsWhatItSaved) {
  EXPECT_EQ(found(), "absent");
  EXPECT_EQ(found(), "fresh");
  // So the setting on which the next two tests rest does notice a load.
  EXPECT_NE(sh(loading_nothing() + "cltour-binaries --from binary --cache saved").exit_code, 0);
  EXPECT_EQ(found(awkward("BINARIES=1")), "refused");
  expect("lesson-binaries && lesson-binaries", 0, {"was absent", "was fresh", "Verified"});
}

TEST_F(Binaries, NeverLoadsAStaleOne) {
  found();
  const std::string file = saved_file(), fresh = read(file);
  EXPECT_EQ(found(loading_nothing(), "--rounds 9"), "stale");
  EXPECT_EQ(found("", "--rounds 9"), "fresh");
  write(file, fresh);
  EXPECT_EQ(found(loading_nothing(), broken_kernel("stir.cl", "Stirs", "Mixes")), "stale");
  for (const cl_device_info query : {CL_DRIVER_VERSION, CL_DEVICE_VERSION}) {
    write(file, fresh);
    EXPECT_EQ(found(awkward(fmt::format("BINARIES=2 OTHER_INFO={}", query))), "stale") << query;
  }
  // Another device has a file of its own name. Give it this device's.
  fs::remove(path(file));
  const std::string other_device = awkward(fmt::format("BINARIES=2 OTHER_INFO={}", CL_DEVICE_NAME));
  found(other_device);
  write(saved_file(), fresh);
  EXPECT_EQ(found(other_device), "stale");
}

TEST_F(Binaries, NeverLoadsADamagedOne) {
  found();
  const std::string file = saved_file(), fresh = read(file);
  Texts damaged = {"", "\n", fresh.substr(0, fresh.size() - 1), fresh + '\0'};
  for (const std::size_t at : {std::size_t{0}, std::size_t{40}, fresh.size() - 9})
    damaged.emplace_back(fresh)[at] ^= 1;
  for (const std::string& contents : damaged) {
    write(file, contents);
    EXPECT_EQ(found(loading_nothing()), "damaged") << contents.size();
  }
  fs::resize_file(path(file), 300 << 20);
  EXPECT_EQ(found(loading_nothing()), "damaged");
  EXPECT_EQ(found(), "fresh");
}

TEST_F(Binaries, SavesPrivatelyWhateverTheUmask) {
  expect("umask 0; cltour-binaries --from binary --cache saved/below/ && lesson-binaries", 0);
  EXPECT_EQ(sh("find saved cache/cltour-lesson -printf '%y %m, '").out,
            "d 700, d 700, f 600, d 700, f 600, ");
}

TEST_F(Binaries, NeverLoadsWhatOthersMayWrite) {
  found();
  for (const std::string mode : {"620", "602"}) {
    EXPECT_EQ(found("chmod " + mode + " saved/*; " + loading_nothing()), "unsafe");
    EXPECT_EQ(found(), "fresh");
  }
  for (const std::string mode : {"770", "707", "1777"}) {
    expect("chmod " + mode + " saved; " + loading_nothing() +
               "cltour-binaries --from binary --cache saved",
           0, {"was unsafe", "could not be saved", "chmod go-w", "Verified"});
  }
  EXPECT_EQ(found("chmod 755 saved; chmod 644 saved/*; "), "fresh");  // Reading does no harm.
  expect("mkdir -pm 775 cache/cltour; cltour-binaries --from binary", 0, {"It is in"});
}

TEST_F(Binaries, NeverLoadsWhatAnotherUserOwns) {
  if (geteuid() != 0) {
    EXPECT_FALSE(is_safe_from_others("/etc/passwd"));
    return;
  }
  found();
  for (const std::string owned : {"saved", "saved/*"}) {
    if (sh("chown -R 0 saved && chown 1 " + owned).exit_code != 0)
      GTEST_SKIP() << "there is no other user to give a file to";
    expect(loading_nothing() + "cltour-binaries --from binary --cache saved", 0, {"was unsafe"});
  }
}

TEST_F(Binaries, ThePlainProgramLoadsNothingFromTheCurrentFolder) {
  expect("lesson-binaries && mv cache/cltour-lesson/stir.bin .", 0);
  expect("lesson-binaries", 0, {"was absent"});
  expect("chmod o+w cache/cltour-lesson; " + loading_nothing() + "lesson-binaries", 0,
         {"was unsafe, and was not saved", "Verified"});
}

TEST_F(Binaries, SurvivesRivalRunsAndACacheThatCannotBeWritten) {
  expect(
      "for n in 8 9 8 9; do cltour-binaries --from binary --cache saved --rounds $n & runs+=($!); "
      "done; for run in ${runs[@]}; do wait $run || exit; done",
      0);
  EXPECT_EQ(sh("ls -A saved | wc -l").out, "1\n");
  EXPECT_NE(found(), "damaged");
  write("a-file", "");
  expect("cltour-binaries --from binary --cache a-file", 0, {"could not be saved", "Verified"});
  expect("cltour-binaries --cache a-file", 3, {"give --cache another folder"});
}

TEST_F(Binaries, FailsOnABrokenKernelAndRefusesIncludes) {
  const std::string broken = broken_kernel("stir.cl", "turn = 0", "turn = 1");
  expect("cltour-binaries --from source" + broken, 1, {"WRONG"});
  expect("cltour-binaries --from binary" + broken, 1, {"absent", "WRONG"});
  expect("cltour-binaries --from binary" + broken, 1, {"fresh", "WRONG"});
  expect("cltour-binaries" + broken, 1, {"WRONG: from source"});
  expect("cltour-binaries --from binary" + broken_kernel("stir.cl", "= value;", "= oops;"), 1,
         {"does not compile", "oops"});
  expect("cltour-binaries" + broken_kernel("stir.cl", "// Stirs", "# include \"a.h\"\n//"), 2,
         {"would miss a change to an #include"});
}

TEST_F(Binaries, SaysWhyThereIsNoSpirv) {
  NEEDS_OCLGRIND();
  expect("CLTOUR_DEVICE= oclgrind cltour-binaries --from spirv", 77, {"cl_khr_il_program"});
  EXPECT_EQ(oclgrind_log("cltour-binaries --from binary"), "");
}

TEST_F(Binaries, TakesSpirvByTheCoreCallOrElseByTheExtension) {
  NEEDS_POCL7();
  const auto on = [&](const std::string& settings) {
    return on_pocl7() + awkward(settings) + "cltour-binaries --from spirv";
  };
  expect(on("NO_IL_EXTENSION=1"), 0, {"Verified"});
  expect(on("MAJOR_VERSION=2"), 0, {"Verified"});
  expect(on("MAJOR_VERSION=2 NO_IL_EXTENSION=1"), 77, {"takes no 64-bit SPIR-V"});
}

TEST_F(Binaries, LoadsSpirv) {
  NEEDS_POCL7();
  const auto starts = json(on_pocl7() + "cltour-binaries")["starts"];
  ASSERT_EQ(starts.size(), 6U);
  EXPECT_EQ(starts[4]["from"], "spirv");
  EXPECT_EQ(starts[4]["driver_cache"], "empty");
  EXPECT_GT(starts[4]["build_ms"], 0);
  expect(on_pocl7() + "lesson-binaries", 0, {"stir.spv was loaded", "Verified"});

  const std::string from_spirv = on_pocl7() + "cltour-binaries --from spirv";
  // These four bytes are the kernel's multiplier.
  expect(from_spirv + broken_kernel("stir.spv", "\x6D\x3C\x1B\x2C", "\x6F\x3C\x1B\x2C"), 1,
         {"WRONG"});
  for (const std::size_t size : {0, 21, 400}) {
    fs::resize_file(path("broken/stir.spv"), size);
    expect(from_spirv + " --kernel-dir broken", 2, {"is not SPIR-V, or is cut short"});
    write("broken/stir.spv", read_source("kernels/stir.spv"));
  }
}

}  // namespace
