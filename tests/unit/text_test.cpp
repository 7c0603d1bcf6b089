#include "sandbox.hpp"

namespace {

TEST(Text, IsMeasuredInColumns) {
  EXPECT_EQ(display_width("a矩阵e\u0301"), 6U);
  EXPECT_EQ(display_width("\xBE\xD8"), 2U);
}

TEST(Text, IsShortenedBetweenCharacters) {
  EXPECT_EQ(shortened("a矩阵乘法", 4), "a矩...");
  EXPECT_EQ(shortened("a矩阵", 5), "a矩阵");
}

TEST(Text, IsWrappedAtSpacesOrBetweenChineseCharacters) {
  const std::string word(50, 'x');
  EXPECT_EQ(wrap(word + " " + word + " y", "> "), "> " + word + "\n  " + word + " y\n");
  EXPECT_EQ(wrap(word + word), word + word + "\n");
  std::string full_line;
  for (int i = 0; i < 45; ++i) full_line += "阵";
  EXPECT_EQ(wrap(full_line + "矩阵", "注"), "注" + full_line + "\n  矩阵\n");
}

TEST(Text, IsDecodedFromEveryKindOfUtf16) {
  using namespace std::string_literals;
  for (const std::string& bytes : {"\xFF\xFE"
                                   "a\0\r\0\n\0\x3D\xD8\x00\xDE"s,
                                   "a\0\n\0\x3D\xD8\x00\xDE"s, "\xFE\xFF\0a\0\r\xD8\x3D\xDE\x00"s,
                                   "\0a\0\n\xD8\x3D\xDE\x00"s}) {
    EXPECT_EQ(decode_text(bytes, "it"), "a\n\U0001F600");
  }
  for (const std::string& damaged : {"\xFF\xFE"
                                     "a"s,
                                     "\xFF\xFE\x3D\xD8"
                                     "a\0"s,
                                     "\xFF\xFE"
                                     "a\0\x3D\xD8"s,
                                     "ab\0"s}) {
    EXPECT_THROW(decode_text(damaged, "it"), Error);
  }
}

}  // namespace
