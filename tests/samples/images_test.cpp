#include "sandbox.hpp"

namespace {

using Images = Sandbox;

TEST_F(Images, FiltersPicturesOfAnyShape) {
  for (const std::string filter : {"copy", "blur", "edges"}) {
    for (const std::string size : {"1x1", "1x9", "16x2", "37x23"}) {
      EXPECT_EQ(json("cltour-images --filter " + filter + " --size " + size)["verified"], true);
    }
  }
  expect("cltour-images --size 16", 2, {"a width and a height"});
  expect("cltour-images --size 20000x20000", 2, {"past the limit of 250000000 pixels"});
  expect("cltour-images --size 2000000x1", 2, {"past the device's limit of"});
  expect(awkward("KERNEL_LIMIT=1") + "cltour-images --size 37x23", 0);
}

TEST_F(Images, NoticesABrokenKernel) {
  for (const auto& [filter, from, to] : std::vector<std::array<std::string, 3>>{
           {"copy", "at.x >= size.x", "at.x >= size.x - 1"},
           {"copy", "sampler, at))", "sampler, at) * 0.99998f)"},
           {"blur", "at + i * step", "at + i * step + 1"},
           {"edges", "sobel[x][y]", "sobel[y][x]"}}) {
    expect("cltour-images --size 37x23 --filter " + filter + broken_kernel("filters.cl", from, to),
           1, {"WRONG", "pixels differ"});
  }
}

TEST_F(Images, MakesItsMistakes) {
  // The first row is still in its place.
  expect("cltour-images --size 37x23 --filter copy --mistake row-pitch", 1, {"pixel (0,1) should"});
  expect(on_pocl() + "cltour-images --size 37x23 --mistake wrong-read", 1, {"undefined", "WRONG"});
}

TEST_F(Images, SavesNoWrongPicture) {
  write("good.png", "earlier");
  const std::string slanted = "cltour-images --size 37x23 --mistake row-pitch";
  expect(slanted + " --out good.png --svg wrong.svg", 1, {"good.png was not written", "WRONG"});
  EXPECT_EQ(read("good.png"), "earlier");
  EXPECT_TRUE(contains(read("wrong.svg"), "<image"));
  expect(slanted + " --out new.png", 1, {"WRONG"});
  EXPECT_FALSE(fs::exists(path("new.png")));
}

TEST_F(Images, SaysWhenTheDeviceHasNone) {
  for (const std::string program : {"cltour-images", "lesson-images"})
    expect(awkward("NO_IMAGES=1") + program, 77, {"has no images"});
}

TEST_F(Images, DrawsEachStageAsAPngThatReadsBack) {
  expect("cltour-images --size 37x23 --filter blur --svg p.svg --out blurred.png", 0);
  EXPECT_EQ(sh("grep -c '<image' p.svg").out, "3\n");
  expect("grep -oP 'base64,\\K[^\"]*' p.svg | tail -n 1 | base64 -d > last.png", 0);
  EXPECT_EQ(json("cltour-images --filter copy --in last.png")["width"], 37);
}

TEST_F(Images, IsCleanUnderOclgrind) {
  NEEDS_OCLGRIND();
  EXPECT_EQ(oclgrind_log("cltour-images --size 19x5"), "");
}

}  // namespace
