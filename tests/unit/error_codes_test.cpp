#include <regex>
#include <set>

#include "sandbox.hpp"

namespace {

TEST(ErrorCodes, AllHaveANameAndACause) {
  std::set<std::string_view> names = {error_name(-12345)};
  for (cl_int code = -72; code < 0; ++code) {
    if (code <= -20 && code > -30) continue;  // The specification leaves these unused.
    EXPECT_TRUE(error_name(code).starts_with("CL_")) << code;
    EXPECT_TRUE(names.insert(error_name(code)).second) << code << " has no name of its own";
    EXPECT_NE(error_cause(code), error_cause(-12345)) << code;
  }
  EXPECT_TRUE(contains(describe(cl::Error(CL_OUT_OF_RESOURCES, "clFinish")), "earlier kernel"));
}

TEST(ErrorCodes, AreNamedAsInTheOpenClHeader) {
  const std::string header = read_bytes(OPENCL_HEADER, 1);
  const std::regex definition(R"(#define (CL_\w+) +(-\d+))");
  const std::string codes = header.substr(0, header.find("CL_FALSE"));
  int count = 0;
  for (std::sregex_iterator match(codes.begin(), codes.end(), definition), end; match != end;
       ++match) {
    EXPECT_EQ(error_name(std::stoi(match->str(2))), match->str(1));
    ++count;
  }
  EXPECT_GE(count, 60);
}

TEST(ErrorCodes, ABadLocalSizeMayBeTheKernelsOwn) {
  EXPECT_TRUE(contains(error_cause(CL_INVALID_WORK_GROUP_SIZE), "reqd_work_group_size"));
}

}  // namespace
