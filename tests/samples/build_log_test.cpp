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
    return expect(command() + arguments, status, texts);
  }
  static std::string command() {
    return GetParam() == "oclgrind" ? "CLTOUR_DEVICE= oclgrind cltour-build-log "
                                    : "cltour-build-log ";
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

TEST_P(BuildLog, LetsAHeaderFindOneThatLiesBesideTheKernel) {
  write("my kernels/a.cl", "#include \"below/outer.h\"\n");
  write("my kernels/below/outer.h", "#include \"inner.h\"\n");
  write("my kernels/inner.h", "kernel void k(int n) {}\n");
  build("'my kernels/a.cl'", 0, {"kernel void k(int n)"});
}

TEST_P(BuildLog, SaysWhyAHeaderCannotBeRead) {
  write("half.h", utf16("#define ONE 1\n", false) + "a");
  write("a.cl", "#ifdef USE\n#include \"half.h\"\n#endif\nkernel void k(int n) {}\n");
  build("a.cl --options -DUSE", 1, {"half.h is not a text file, or is damaged"});
  build("a.cl", 0, {"kernel void k(int n)"});
}

TEST_P(BuildLog, RefusesEndlessIncludesButNotGuardedOnes) {
  write("self.cl", "#include \"self.cl\"\n#include \"self.cl\"\n");
  build("self.cl", 1, {"self.cl:1:", "includes itself"});
  write("a.h", "#include \"b.h\"\n#include \"b.h\"\n");
  write("b.h", "#include \"a.h\"\n");
  write("pair.cl", "#ifdef BOTH\n#include \"a.h\"\n#endif\nkernel void k() {}\n");
  build("pair.cl --options -DBOTH", 1, {"b.h:1:", "includes itself"});
  build("pair.cl", 0, {"kernel void k()"});
  write("guarded.cl",
        "#ifndef G\n#define G\n#include \"guarded.cl\"\n#if 0\n#include "
        "\"absent.h\"\n#endif\nkernel void k() {}\n#endif\n");
  build("guarded.cl", 0, {"kernel void k()"});
  write("usage.h", "/* Use it so:\n#include \"usage.cl\"\n*/\n");
  write("usage.cl", "#include \"usage.h\"\nkernel void k() {}\n");
  build("usage.cl", 0, {"kernel void k()"});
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
    const std::string output = build(file + ".cl", 0, {"kernel void k(global int* p)"});
    EXPECT_EQ(contains(output, "converted for the driver"), file != "bom") << output;
    write("user.cl", "#include \"sub dir/outer.h\"\n");
    write("sub dir/outer.h", "#include \"../" + file + ".cl\"\n");
    build("user.cl", 0, {"kernel void k(global int* p)"});
  }
}

TEST_P(BuildLog, UsesAConvertedHeaderHoweverItIsReached) {
  write("real/h.h", "// \x95\x5C\n#define VALUE 1\n");  // Unconverted, the comment swallows a line.
  sh("ln -s real/h.h h.h; ln -s real linked");
  for (const std::string& name : Texts{"h.h", "linked/h.h", path("real/h.h")}) {
    write("a.cl",
          "/* c */ #include \"" + name + "\"\nkernel void k(global int* p) { *p = VALUE; }\n");
    build("a.cl --options '-I .'", 0, {"converted for the driver"});
  }
}

TEST_P(BuildLog, PassesOverAnUnknownEncoding) {
  write("gbk.cl", "kernel void k(global int* p) { *p = 1\xA3\xBB }\n");
  build("gbk.cl", 1, {"gbk.cl:1:38: error: this character is not ASCII"});
  write("latin.cl", "constant int gr\xF6sse = 1;\n");
  build("latin.cl", 1,
        {"latin.cl:1:16: error: this character is not ASCII", "save the file as UTF-8"});
  const std::string kernel = "kernel void k(global int* p) { *p = 1; }\n";
  for (const std::string harmless : {"// caf\xE9\n", "/* \x95\x5C */", "// \x95\x5C and more\n"}) {
    write("a.cl", harmless + kernel);
    EXPECT_FALSE(contains(build("a.cl", 0, {"kernel void k("}), "warning")) << harmless;
  }
  // A one-byte character first; a string; a string that has a real escape; a Windows path;
  // and in UTF-8, a backslash that is one.
  write("sub/h.h", "");
  for (const std::string text : {"// \xB1\x95\x5C \n", "void f(void) { printf(\"\x95\x5C\"); }\n",
                                 "void f(void) { printf(\"\xBD\xE1\\\"\"); }\n",
                                 "#include \"sub\\h.h\"\n", "// 路径\\\n still the comment\n"}) {
    write("a.cl", text + kernel);
    build("a.cl", 0, {"kernel void k("});
  }
}

TEST_P(BuildLog, KeepsTheBytesOfAStringInAnUnknownEncoding) {
  // Two characters of Shift-JIS; one of GBK, and a line end; one of Latin-1, and a line end.
  write("a.cl",
        "typedef int shift_jis[sizeof(\"\x95\x5C\x8E\xA6\") == 5 ? 1 : -1];\n"
        "typedef int gbk[sizeof(\"\xBD\xE1\\n\") == 4 ? 1 : -1];\n"
        "typedef int latin[sizeof(\"\xE9\\n\") == 3 ? 1 : -1];\n");
  build("a.cl", 0, {"a.cl:1:1: warning: this file was converted"});
}

TEST_P(BuildLog, PreprocessesAsTheDriverDoes) {
  write("k/w.h", "#define W 1\n");
  write("k/beside.h", "#define W 2\n");
  write("first/w.h", "#include_next <w.h>\n");
  write("second one/w.h", "#define W 2\n");
  write("first/twice.h", "#if 0\n#pragma once\n#endif\n+ 1\n");
  write("first/open.h", "#if 1\n#define W 2\n");
  write("beside.h", "#error the current folder's\n");
  const auto expect_status = [&](const std::string& top, int status) {
    write(
        "k/a.cl",
        top +
            "kernel void k(global int* p) { int check[W == 2 ? 1 : -1] = {0}; *p = check[0]; }\n");
    build("k/a.cl --options '-I first -I \"second one\"'", status);
  };
  for (const std::string top :
       {"#define NAME \"w.h\"\n#include NAME\n",
        "#if __has_include(<w.h>)\n#include <w.h>\n#endif\n",
        "#include \"w.h\"\n#if __LINE__ != 2\n#error\n#endif\n",
        "#include \"beside.h\" /* a\ncomment */\n", "#warning slow — fix\n#define W 2\n",
        "enum { W = 0\n#include \"twice.h\"\n#include \"twice.h\"\n};\n"}) {
    SCOPED_TRACE(top);
    expect_status(top, 0);
  }
  expect_status("#include \"open.h\"\n#endif\n", 1);
}

TEST_P(BuildLog, SeesAChangedHeaderAndLeavesNothingBehind) {
  write("my kernels/a.cl", "#define NAME \"h.h\"\n#include NAME\n");
  for (const std::string name : {"before", "after"}) {
    write("my kernels/h.h", "kernel void " + name + "(int n) {}\n");
    expect("mkdir -p tmp; TMPDIR=$PWD/tmp CUDA_CACHE_DISABLE=0 " + command() + "'my kernels/a.cl'",
           0, {name + "(int n)"});
  }
  EXPECT_EQ(sh("ls -A tmp | grep cltour").out, "");
}

TEST_P(BuildLog, WarnsOfAnUnsetVariableAtItsLine) {
  write(
      "a.cl",
      "#line 70\nkernel void k(global int* p, int n) {\n  for (int i; i < n; ++i) p[i] = 0;\n}\n");
  build("a.cl", 0, {"a.cl:3:15: warning", "uninitialized"});
}

TEST_P(BuildLog, RefusesIncludesThatWouldNeverEnd) {
  for (int i = 0; i < 40; ++i)
    write(fmt::format("{}.h", i), fmt::format("#include \"{0}.h\"\n#include \"{0}.h\"\n", i + 1));
  build("0.h", 2, {"past the limit of 16 MiB"});
  write("zero.cl", "#include \"/dev/zero\"\n");
  build("zero.cl", 2, {"/dev/zero is a device"});
}

TEST_P(BuildLog, NamesAPastedCharacter) {
  write("comma.cl", "// ， is fine here\nkernel void k(int a， int b) {}\n");
  build("comma.cl", 1, {"comma.cl:2:20: error", "U+FF0C"});
  write("space.cl", "kernel void k(global int* p) { *p =\u00A01; }\n");
  // Only some drivers refuse this one.
  const std::string output = sh(command() + "space.cl").out;
  EXPECT_TRUE(contains(output, "space.cl:1:36: ") && contains(output, "U+00A0")) << output;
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
