// What the checker reads from a kernel's source about a pointer that is not const.
#include "tools/check/model/kernel_source.hpp"

#include "sandbox.hpp"

namespace {

using check::PointerUse;

PointerUse use_of_p(const std::string& body, const std::string& before = "",
                    const std::string& options = "", bool to_numbers = true) {
  const std::string source =
      before + "\nkernel void k(global int* p, global int* q) {" + body + "}";
  return check::KernelSource(source, options).use_of("k", "p", to_numbers);
}

TEST(KernelSource, SeesPlainReads) {
  for (const char* body :
       {"", "q[0] = p[0];", "q[p[1]] += *p;", "if (p[0] == 1) ++q[0];", "if (p[0]) ++q[0];",
        "q[0] = max(p[0], 1) <= p[1].x;", "vstore4(vload4(0, p + 4), 0, q);",
        "s.p = 1; // p[0] = 1;\n", "/* *p = 1 */ printf(\"p[0] = \\\" p\");",
        "atomic_add(q, p[0]);", "q[0] = 1 && p[0];"})
    EXPECT_EQ(use_of_p(body), PointerUse::reads) << body;
  EXPECT_EQ(use_of_p("*q = p[N];", "#define N 4\nvoid f(global int* p) { *p = 1; }"),
            PointerUse::reads);
}

TEST(KernelSource, SeesPlainWrites) {
  for (const char* body :
       {"p[0] = 1;", "*p = 1;", "p[q[0]] <<= 1;", "++p[0];", "p[0]--;", "(*p)++;", "p[0].xy = 1;",
        "p->x |= 1;", "if (*q) (p[0]) = 1;", "atomic_inc(p);", "atomic_inc(&p[1]);",
        "atomic_fetch_add_explicit(p, 1, order);", "vstore4(v, 0, p);"})
    EXPECT_EQ(use_of_p(body), PointerUse::writes) << body;
}

TEST(KernelSource, JudgesOnlyAParameterThatItSeesDeclaredPlainly) {
  const auto use_with = [](const std::string& parameters) {
    const std::string source = "kernel void k(" + parameters + ") { f(p[0]); }";
    return check::KernelSource(source, "").use_of("k", "p", true);
  };
  for (const char* plain : {"global int* p", "global int p[], int n"})
    EXPECT_EQ(use_with(plain), PointerUse::reads) << plain;
  for (const char* other : {"global int p[][4]", "global int (*p)[4]", "global int* renamed"})
    EXPECT_EQ(use_with(other), PointerUse::unknown) << other;
}

TEST(KernelSource, TakesOnlyRealAtomicsForWrites) {
  for (const char* body : {"atom_energy(p, 1);", "atomDistance(&p[0]);", "atomic_load(p);",
                           "atomic_inc(&q[255 & p[0]]);"})
    EXPECT_NE(use_of_p(body), PointerUse::writes) << body;
}

TEST(KernelSource, NeverTakesAHiddenWriteForARead) {
  for (const char* body : {"f(p);", "q = p + 1; *q = 1;", "f(&p[0]);", "f(&(p[0]));", "*p++ = 1;",
                           "*(p + 1) = 1;", "if (*q) ; else (p[0]) = 1;", "q = 2 * *q + p;"})
    EXPECT_NE(use_of_p(body), PointerUse::reads) << body;
  EXPECT_EQ(use_of_p("SET(p[0]);", "#define SET(x) \\\n x = 1"), PointerUse::unknown);
  EXPECT_EQ(use_of_p("OUT = 1;", "#define OUT \\\r\n p[0]"), PointerUse::unknown);
  EXPECT_EQ(use_of_p("p[0] OP 1;", "#define OP +="), PointerUse::unknown);
  EXPECT_EQ(use_of_p("p[0] OP 1;", "", "-DOP=+="), PointerUse::unknown);
  EXPECT_EQ(use_of_p("OUT = 1;", "", "-DOUT=p[0]"), PointerUse::unknown);
  EXPECT_EQ(use_of_p("OUT = 1;", "#include \"out.h\""), PointerUse::unknown);
  EXPECT_EQ(use_of_p("f(p[0].array);", "", "", false), PointerUse::unknown);
  EXPECT_EQ(use_of_p("{\n#if A\n}\n#else\n}\n#endif\n*p = 1;"), PointerUse::unknown);
  EXPECT_EQ(check::KernelSource("", "").use_of("k", "p", true), PointerUse::unknown);
}

}  // namespace
