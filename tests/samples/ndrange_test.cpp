#include "sandbox.hpp"

namespace {

using NdRange = Sandbox;

TEST_F(NdRange, ExplainsTheTwoDefaultCases) {
  expect("cltour-ndrange", 0,
         {"Item 11 is item 3 of group 1", "Item (6,5) is item (2,1) of group (1,1)"});
}

TEST_F(NdRange, RecordsIdsOffsetsAndPadding) {
  const auto items = json("cltour-ndrange --global 5X3,2 --local 2x2x2 --offset 1x0x7")["items"];
  ASSERT_EQ(items.size(), 48U);
  EXPECT_EQ(items[35], nlohmann::json::parse(R"({"global_id": [6, 1, 8], "group_id": [2, 0, 0],
                                                 "local_id": [1, 1, 1], "padding": true})"));
  EXPECT_EQ(std::ranges::count_if(items, [](const auto& item) { return item["padding"] == true; }),
            18);
  EXPECT_EQ(json("cltour-ndrange --global 97")["items"].size(), 97U);
  expect("cltour-ndrange --global 128x128 --local 8x8 --svg all.svg", 0, {"Only the first"});
}

TEST_F(NdRange, RefusesBadSizes) {
  for (const auto& [options, message] : std::vector<std::pair<std::string, std::string>>{
           {"--global 0", "--global"},
           {"--global=-4", "--global"},
           {"--global 4x", "--global"},
           {"--global 1x1x1x1", "--global"},
           {"--global 99999999999999999999999", "--global"},
           {"--global 8 --local 0", "--local"},
           {"--global 8x8 --local 4", "1-D"},
           {"--global 8 --offset 1x1", "2-D"},
           {"--local 4", "add --global"},
           {"--global 8 --local 100000", "CL_DEVICE_MAX_WORK_ITEM_SIZES"},
           {"--global 8x8 --local 512x512", "CL_DEVICE_MAX_WORK_GROUP_SIZE"},
           {"--global 2000000000x2000000000x2000000000", "16384"},
           {"--global 8 --offset 2147483647", "smaller offset"},
           {"--global 8 --offset 4 --item 3", "from 4 to 11"}}) {
    expect("cltour-ndrange " + options, 2, {message});
  }
}

TEST_F(NdRange, FailsOnABrokenKernel) {
  expect("cltour-ndrange" + broken_kernel("ndrange.cl", "get_local_id(d)", "get_group_id(d)"), 1,
         {"WRONG"});
  EXPECT_EQ(
      json("cltour-ndrange --global 9" + broken_kernel("ndrange.cl", "items[slot] = item;", ""),
           1)["correct"],
      false);
}

}  // namespace
