#include "support/verify/oclgrind_log.hpp"

#include "sandbox.hpp"

namespace {

TEST(OclgrindLog, GivesEachErrorWithItsKindAndPlaces) {
  const std::vector<OclgrindError> errors = parse_oclgrind_log(
      "\nRead-write data race at local memory address 0x1000000000004\n"
      "\tKernel: reverse\n\t\n"
      "\tFirst entity:  Global(1,0,0) Local(1,0,0) Group(0,0,0)\n"
      "\t  store float %1, float addrspace(3)* %2, align 4\n"
      "\tAt line 5 (column 15) of input.cl:\n\t  block[item] = in[i];\n\t\n"
      "\tSecond entity: Global(0,0,0) Local(0,0,0) Group(0,0,0)\n"
      "\tAt line 7 (column 12) of input.cl:\n\t  out[i] = block[1];\n\n"
      "OCLGRIND FATAL ERROR (./src/core/WorkItemBuiltins.cpp:1)\n"
      "Encountered trap instruction\n\tKernel: stop\n"
      "\tAt line 0 (column 0) of input.cl:\n\t  (source not available)\n\n"
      "Oclgrind: 2 errors generated - suppressing further errors\n");
  ASSERT_EQ(errors.size(), 3U);
  EXPECT_EQ(errors[0].kind, OclgrindError::Kind::data_race);
  EXPECT_EQ(errors[0].what, "Read-write data race at local memory");
  EXPECT_EQ(errors[0].kernel, "reverse");
  EXPECT_EQ(errors[0].places,
            (std::vector<OclgrindError::Place>{{"input.cl:5", "15"}, {"input.cl:7", "12"}}));
  EXPECT_TRUE(errors[0].details.ends_with("Group(0,0,0)\n  7 | out[i] = block[1];\n"));
  EXPECT_EQ(errors[1].kind, OclgrindError::Kind::trap);
  EXPECT_EQ(errors[1].what, "Encountered trap instruction");
  EXPECT_TRUE(errors[1].places.empty());
  EXPECT_EQ(errors[2].kind, OclgrindError::Kind::too_many);
}

}  // namespace
