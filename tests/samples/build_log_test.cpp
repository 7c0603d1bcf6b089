#include "sandbox.hpp"

namespace {

// Each test runs on the device under test, and on Oclgrind, whose log looks different.
class BuildLog : public Sandbox, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "oclgrind") {
      NEEDS_OCLGRIND();
    }
  }
  std::string build(const std::string& arguments, int status, const Texts& texts = {}) const {
    const std::string launcher = GetParam() == "oclgrind" ? "CLTOUR_DEVICE= oclgrind " : "";
    return expect(launcher + "cltour-build-log " + arguments, status, texts);
  }
};

INSTANTIATE_TEST_SUITE_P(On, BuildLog, testing::Values("device", "oclgrind"), as_test_name);

std::string utf16(const std::string& ascii, bool big_endian) {
  std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char c : ascii) bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

TEST_P(BuildLog, ShowsTheThreeExamplesEveryTime) {
  for (int run = 0; run < 2; ++run) {  // The second time, the runtime's cache is warm.
    build("", 0,
          {"missing_semicolon.cl:3:36: error", "warning.cl:3:22: warning",
           "kernel void square(global const float* in, global float* out)"});
  }
}

TEST_P(BuildLog, ChecksTheGoodKernel) {
  build(broken_kernel("build_log/squared.h", "x * x", "x + x"), 1, {"WRONG"});
}

TEST_P(BuildLog, PointsAtTheUsersFileLineAndColumn) {
  write("my kernels/a.cl",
        "#include \"sub dir/h.h\"\nkernel void k(global int* p) {\n  *p = nope;\n}\n");
  write("my kernels/sub dir/h.h", "// header\nint f(void) { return absent; }\n");
  build("'my kernels/a.cl'", 1,
        {"my kernels/a.cl:3:8: error", "  *p = nope;\n       ^", "sub dir/h.h:2:22: error"});
}

TEST_P(BuildLog, TakesOptionsAndIncludeFolders) {
  write("in c/h.h", "#pragma once\ntypedef TYPE real;\nreal one(void) { return 1; }\n");
  write("a.cl",
        "#include <h.h>\n#include \"h.h\"\nkernel void k(constant int* p, local float* l, uint n) "
        "{}");
  build("a.cl --options '-D TYPE=int -I \"in c\"'", 0,
        {"kernel void k(constant int* p, local float* l, uint n)"});
  build("a.cl", 1, {"a.cl:1:", "h.h"});
}

TEST_P(BuildLog, RefusesEndlessIncludesButNotGuardedOnes) {
  write("self.cl", "#include \"self.cl\"\n#include \"self.cl\"\n");
  build("self.cl", 1, {"self.cl:1:", "error"});
  write("guarded.cl",
        "#ifndef G\n#define G\n#include \"guarded.cl\"\n#if 0\n#include "
        "\"absent.h\"\n#endif\nkernel void k() {}\n#endif\n");
  build("guarded.cl", 0, {"kernel void k()"});
}

TEST_P(BuildLog, KeepsALongLogWhole) {
  std::string source;
  for (int i = 0; i < 500; ++i) source += fmt::format("int f{}(void) {{ return 0.5f; }}\n", i);
  write("long.cl", source + "kernel void k() { last_error; }\n");
  build("long.cl", 1, {"long.cl:1:", "long.cl:500:", "long.cl:501:19: error"});
}

TEST_P(BuildLog, ReadsFilesAsEditorsSaveThem) {
  const std::string code = "kernel void k(global int* p) {}\r\n";
  write("bom.cl", "\xEF\xBB\xBF" + code);
  write("little.cl", utf16(code, false));
  write("big.cl", utf16(code, true));
  // Both comments end in the byte of a backslash, which would swallow the next line.
  write("shift_jis.cl", "// \x8C\x76\x8E\x5A\x89\xC2\x94\x5C\r\n" + code);
  write("gbk.cl", "// \xBC\xC6\xCB\xE3\xD5\x5C\r\n" + code);
  for (const std::string file : {"bom", "little", "big", "shift_jis", "gbk"}) {
    build(file + ".cl", 0, {"kernel void k(global int* p)"});
  }
}

TEST_P(BuildLog, NamesAPastedCharacter) {
  write("comma.cl", "// ， is fine here\nkernel void k(int a， int b) {}\n");
  build("comma.cl", 1, {"comma.cl:2:20: error", "U+FF0C"});
  write("space.cl", "kernel void k(global int* p) { *p =\u00A01; }\n");
  build("space.cl", 1, {"space.cl:1:36: error", "U+00A0"});
}

TEST_P(BuildLog, ReportsEveryFileAndBadOnes) {
  write("good.cl", "kernel void k() {}");
  write("bad.cl", "kernel void k() { x }");
  write("empty.cl", "");
  write("binary.cl", std::string("\x7F"
                                 "ELF\0\0\1\2\0\0\0\3",
                                 12));
  build("bad.cl good.cl", 1, {"good.cl compiles", "bad.cl did not compile"});
  build("empty.cl", 0, {"no kernels"});
  build("absent.cl", 2, {"absent.cl"});
  build("binary.cl", 2, {"binary.cl"});
  build(".", 2);
}

}  // namespace
