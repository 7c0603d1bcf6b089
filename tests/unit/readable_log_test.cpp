// The log of a program that was built from a string, as the checker shows it.
#include "sandbox.hpp"

namespace {

const std::string faulty_source = "kernel void k(global int* p) {\r\n\t*p = nope;\r\n}";

TEST(ReadableLog, HasOneFormForEveryDriver) {
  for (const char* raw : {"error: /a b/pocl/kcache/tempfile_a7.cl:2:7: undeclared\n",
                          "<kernel>:2:7: error: undeclared\n        *p = nope;\n             ^\n",
                          "input.cl:2:7: error: undeclared", "1:2:7: error: undeclared\n\n"}) {
    EXPECT_EQ(readable_log(raw, faulty_source),
              "<source>:2:7: error: undeclared\n\t*p = nope;\n\t     ^\n");
  }
}

TEST(ReadableLog, QuotesNoLineThatItCannotBeSureOf) {
  for (const char* raw : {"error: ./included.cl:2:7: undeclared\n", "ptxas fatal: too large\n",
                          "<built-in>:2:7: warning: redefined\n"})
    EXPECT_EQ(readable_log(raw, faulty_source), raw);
  const std::string raw = "input.cl:2:7: error: undeclared\n";
  EXPECT_EQ(readable_log(raw, "#line 1\n" + faulty_source), raw);
}

}  // namespace
