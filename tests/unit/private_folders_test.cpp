#include <sys/stat.h>

#include "sandbox.hpp"

namespace {

using PrivateFolders = Sandbox;

TEST_F(PrivateFolders, HoldTheConvertedHeaders) {
  write("below/secret.h", "#define ONE 1\n");
  write("names.h", "#include \"below\\secret.h\"\n");
  write("a.cl", "#include \"names.h\"\nkernel void one(global int* out) { *out = ONE; }\n");
  const mode_t usual = umask(0);
  const Build build = try_build(cl::Context(select_device()), path("a.cl"));
  umask(usual);
  ASSERT_TRUE(build.succeeded && build.converted_files) << build.log;
  EXPECT_EQ(fs::status(*build.converted_files).permissions(), fs::perms::owner_all);
}

TEST_F(PrivateFolders, AreNeverOnesThatWereThere) {
  expect("mkdir -m 777 open && ln -s open link", 0);
  for (const char* name : {"open", "link", "absent/below"}) {
    EXPECT_FALSE(create_private_folder(path(name))) << name;
    EXPECT_FALSE(is_safe_from_others(path(name))) << name;
  }
  EXPECT_TRUE(create_private_folder(path("new")) && is_safe_from_others(path("new")));
}

}  // namespace
