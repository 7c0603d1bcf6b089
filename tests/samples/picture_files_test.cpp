// The files that people bring to cltour-images. Each is put together here from known values.
#include "sandbox.hpp"

// These come second, since jpeglib.h needs FILE.
#include <jpeglib.h>
#include <png.h>
#include <zlib.h>

namespace {

using Bytes = std::vector<unsigned char>;

std::string text_of(const Bytes& bytes) {
  return {bytes.begin(), bytes.end()};
}

std::string big_endian(std::size_t value, int bytes = 4) {
  std::string text;
  while (bytes-- > 0) text += static_cast<char>(value >> 8 * bytes);
  return text;
}

std::string png_chunk(const std::string& name, const std::string& data) {
  const std::string body = name + data;
  return big_endian(data.size()) + body +
         big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

enum PngType : unsigned char { png_grey, png_rgb = 2, png_palette, png_grey_alpha, png_rgba = 6 };

struct Png {
  std::size_t width = 0;
  unsigned char bits = 8;
  PngType type = png_grey;
  std::vector<Bytes> rows;
  std::string chunks;
  bool interlaced = false;
  std::size_t height = rows.size();

  std::string file() const {
    Bytes raw, packed(1 << 18);
    for (const Bytes& row : rows) {
      raw.push_back(0);  // No filter.
      raw.insert(raw.end(), row.begin(), row.end());
    }
    uLongf size = packed.size();
    compress(packed.data(), &size, raw.data(), raw.size());
    packed.resize(size);
    return "\x89PNG\r\n\x1A\n" +
           png_chunk("IHDR", big_endian(width) + big_endian(height) +
                                 text_of({bits, type, 0, 0, interlaced})) +
           chunks + png_chunk("IDAT", text_of(packed)) + png_chunk("IEND", "");
  }
};

// 16 by 8 pixels: a block of one colour on the left, and of another on the right.
std::string jpeg_file(J_COLOR_SPACE space, const Bytes& left, const Bytes& right,
                      bool progressive = false) {
  jpeg_error_mgr errors{};
  jpeg_compress_struct jpeg{.err = jpeg_std_error(&errors)};
  jpeg_create_compress(&jpeg);
  unsigned char* data = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &data, &size);
  jpeg.image_width = 16;
  jpeg.image_height = 8;
  jpeg.input_components = static_cast<int>(left.size());
  jpeg.in_color_space = space;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, 100, TRUE);
  jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1;
  if (progressive) jpeg_simple_progression(&jpeg);
  jpeg_start_compress(&jpeg, TRUE);
  Bytes row;
  for (int x = 0; x < 16; ++x) std::ranges::copy(x < 8 ? left : right, std::back_inserter(row));
  for (JSAMPROW start = row.data(); jpeg.next_scanline < 8;) jpeg_write_scanlines(&jpeg, &start, 1);
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  std::string file(data, data + size);
  std::free(data);
  return file;
}

std::string exif_with(unsigned char orientation, bool little_endian = false) {
  if (little_endian)
    return text_of({'I', 'I', 42, 0, 8, 0, 0, 0, 1, 0, 0x12, 1, 3, 0, 1, 0, 0, 0, orientation, 0});
  return text_of({'M', 'M', 0, 42, 0, 0, 0, 8, 0, 1, 1, 0x12, 0, 3, 0, 0, 0, 1, 0, orientation});
}

class PictureFiles : public Sandbox {
 protected:
  /// The rows of the result, as its file stores them.
  std::vector<Bytes> filtered(const std::string& file, const std::string& filter = "copy") const {
    write("in.png", file);
    expect("rm -f out.png; cltour-images --in in.png --out out.png --filter " + filter, 0);
    std::FILE* stream = std::fopen(path("out.png").c_str(), "rb");
    if (!stream) return {};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_read_png(png, info, PNG_TRANSFORM_IDENTITY, nullptr);
    std::vector<Bytes> rows;
    for (png_bytep row : std::span(png_get_rows(png, info), png_get_image_height(png, info)))
      rows.emplace_back(row, row + png_get_rowbytes(png, info));
    png_destroy_read_struct(&png, &info, nullptr);
    std::fclose(stream);
    return rows;
  }

  void expect_refusal(const std::string& file, const std::string& cause) const {
    write("bad", file);
    write("out.png", "earlier");
    expect("cltour-images --in bad --out out.png", 2, {"cannot read bad", cause});
    EXPECT_EQ(read("out.png"), "earlier");
  }

  using Rows = std::vector<Bytes>;
  const Png six = {3, 8, png_grey, {{1, 2, 3}, {4, 5, 6}}};
  const std::string grey_jpeg = jpeg_file(JCS_GRAYSCALE, {40}, {200});
};

TEST_F(PictureFiles, CopyGivesBackEachKindOfPng) {
  for (const Png& png :
       {six, Png{2, 16, png_grey, {{0, 1, 255, 254}}}, Png{2, 8, png_grey_alpha, {{9, 0, 8, 7}}},
        Png{1, 8, png_rgb, {{1, 2, 3}, {255, 128, 0}}},
        Png{1, 16, png_rgba, {{1, 2, 3, 4, 5, 6, 7, 8}, {9, 8, 7, 6, 5, 4, 0, 0}}}})
    EXPECT_EQ(filtered(png.file()), png.rows);

  EXPECT_EQ(filtered(Png{3, 1, png_grey, {{0b10100000}}}.file()), (Rows{{255, 0, 255}}));
  EXPECT_EQ(filtered(Png{2, 8, png_grey, {{1}, {2}, {3, 4}}, "", true, 2}.file()),
            (Rows{{1, 2}, {3, 4}}));
  const std::string palette = png_chunk("PLTE", text_of({1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(filtered(Png{2, 4, png_palette, {{0x10}}, palette}.file()), (Rows{{4, 5, 6, 1, 2, 3}}));
  EXPECT_EQ(filtered(Png{2, 4, png_palette, {{0x10}}, palette + png_chunk("tRNS", "\x09")}.file()),
            (Rows{{4, 5, 6, 255, 1, 2, 3, 9}}));
  EXPECT_EQ(filtered(Png{2, 8, png_grey, {{7, 8}}, png_chunk("tRNS", big_endian(7, 2))}.file()),
            (Rows{{7, 0, 8, 255}}));
}

TEST_F(PictureFiles, CopyKeepsEveryValueOfSixteenBits) {
  Png all{128, 16, png_rgba, Rows(128)};
  for (std::size_t value = 0; value < 65536; ++value)
    std::ranges::copy(big_endian(value, 2), std::back_inserter(all.rows[value / 512]));
  EXPECT_TRUE(filtered(all.file()) == all.rows);
}

TEST_F(PictureFiles, GammaIsPassedOnAndNotApplied) {
  Png linear = six;
  linear.chunks = png_chunk("gAMA", big_endian(100000));
  EXPECT_EQ(filtered(linear.file()), six.rows);
  EXPECT_TRUE(contains(read("out.png"), linear.chunks));
}

TEST_F(PictureFiles, AProfileIsPassedOnUnlessItDoesNotSuit) {
  for (const std::string space : {"GRAY", "CMYK"}) {
    std::string profile(132, '\0');  // A header, and a table with no entries.
    profile.replace(0, 4, big_endian(132)).replace(12, 12, "mntr" + space + "XYZ ");
    profile.replace(36, 4, "acsp");
    const std::string marker = std::string("ICC_PROFILE\0\1\1", 14) + profile;
    const std::string header = "\xFF\xE2" + big_endian(marker.size() + 2, 2);
    EXPECT_EQ(filtered(std::string(grey_jpeg).insert(2, header + marker)).at(0).at(0), 40);
    EXPECT_EQ(contains(read("out.png"), "iCCP"), space == "GRAY");
  }
}

TEST_F(PictureFiles, FiltersGiveTheValuesWorkedOutByHand) {
  EXPECT_EQ(filtered(Png{5, 8, png_grey, {{0, 0, 160, 0, 0}}}.file(), "blur"),
            (Rows{{10, 40, 60, 40, 10}}));
  // A ramp of 10 a pixel rises by 20 between the two neighbours, and Sobel's weights double that.
  const Png ramp{7, 8, png_grey, {{0, 10, 20, 30, 40, 50, 60}}};
  EXPECT_EQ(filtered(ramp.file(), "edges").at(0).at(3), 40);
  // The grey of a pixel that cannot be seen must not seep into its neighbour.
  EXPECT_EQ(filtered(Png{2, 8, png_grey_alpha, {{50, 160, 255, 0}}}.file(), "blur"),
            (Rows{{50, 110, 50, 50}}));
}

TEST_F(PictureFiles, ReadsEachKindOfJpegWhateverItsName) {
  const auto expect_near = [&](const std::string& file, const Bytes& left, const Bytes& right) {
    const Bytes row = filtered(file).at(7);
    ASSERT_EQ(row.size(), 16 * left.size());
    for (std::size_t i = 0; i < row.size(); ++i)
      EXPECT_NEAR(row[i], (i < row.size() / 2 ? left : right)[i % left.size()], 2) << i;
  };
  const Bytes orange = {250, 120, 10}, teal = {0, 100, 110};
  expect_near(grey_jpeg, {40}, {200});
  expect_near(jpeg_file(JCS_RGB, orange, teal), orange, teal);
  expect_near(jpeg_file(JCS_RGB, orange, teal, true), orange, teal);
  expect_near(jpeg_file(JCS_CMYK, {250, 120, 10, 255}, {0, 200, 220, 128}), orange, teal);
  // Phones append a video, and some cameras pad the pixels with zeros.
  expect_near(grey_jpeg + "and a film", {40}, {200});
  expect_near(std::string(grey_jpeg).insert(grey_jpeg.size() - 2, 40, '\0'), {40}, {200});
}

TEST_F(PictureFiles, TurnsAPictureUpright) {
  const std::vector<Rows> shown = {{{1, 2, 3}, {4, 5, 6}},   {{3, 2, 1}, {6, 5, 4}},
                                   {{6, 5, 4}, {3, 2, 1}},   {{4, 5, 6}, {1, 2, 3}},
                                   {{1, 4}, {2, 5}, {3, 6}}, {{4, 1}, {5, 2}, {6, 3}},
                                   {{6, 3}, {5, 2}, {4, 1}}, {{3, 6}, {2, 5}, {1, 4}}};
  Png png = six;
  for (unsigned char orientation = 1; orientation <= 8; ++orientation) {
    png.chunks = png_chunk("eXIf", exif_with(orientation, orientation % 2 == 0));
    EXPECT_EQ(filtered(png.file()), shown[orientation - 1]) << int{orientation};
  }
  png.chunks = png_chunk("eXIf", exif_with(6).substr(0, 15));
  EXPECT_EQ(filtered(png.file()), six.rows);

  const std::string exif = std::string("Exif\0\0", 6) + exif_with(6);
  const Rows rows = filtered(
      std::string(grey_jpeg).insert(2, "\xFF\xE1" + big_endian(exif.size() + 2, 2) + exif));
  ASSERT_EQ(rows.size(), 16U);
  EXPECT_EQ(rows.front(), Bytes(8, 40));
  EXPECT_EQ(rows.back(), Bytes(8, 200));
}

TEST_F(PictureFiles, RefusesADamagedFileWithTheCause) {
  const std::string png = six.file();
  for (const std::size_t size : {std::size_t{6}, std::size_t{20}, png.size() - 20, png.size() - 1})
    expect_refusal(png.substr(0, size), "ends too early");
  expect_refusal(std::string(png).replace(png.size() - 14, 1, "?"), "CRC error");
  expect_refusal(std::string(png).erase(4, 1), "ASCII conversion");
  expect_refusal(Png{3, 8, png_grey, six.rows, "", false, 3}.file(), "Not enough image data");

  for (const std::string& jpeg : {grey_jpeg, jpeg_file(JCS_GRAYSCALE, {40}, {200}, true)}) {
    expect_refusal(jpeg.substr(0, 30), "Premature end");
    expect_refusal(jpeg.substr(0, jpeg.size() - 4), "Premature end");
  }
  expect_refusal(std::string(grey_jpeg).erase(grey_jpeg.size() - 5, 3), "Corrupt JPEG data");
  expect_refusal(std::string(grey_jpeg).insert(grey_jpeg.size() - 2, 40, 'x'), "extraneous bytes");
  expect_refusal("", "it is empty");
  expect_refusal("GIF89a", "neither PNG nor JPEG");
  expect("cltour-images --in absent.png", 2, {"absent.png", "No such file"});
  expect("cltour-images --in ''", 2, {"cannot read"});
  expect("cltour-images --in .", 2, {"it is a folder"});
}

TEST_F(PictureFiles, RefusesAHugePictureByItsHeader) {
  expect_refusal(Png{2000000000, 8, png_grey, six.rows, "", false, 2000000000}.file(),
                 "past the limit of 250000000 pixels");
  expect_refusal(Png{2000000, 8, png_grey, six.rows}.file(), "past the device's limit of");
  const std::size_t size_at = grey_jpeg.find("\xFF\xC0") + 5;
  expect_refusal(std::string(grey_jpeg).replace(size_at, 4, big_endian(60000 * 65537UL)),
                 "60000 by 60000 pixels are past the limit");
}

TEST_F(PictureFiles, LosesNoFile) {
  write("mine.png", six.file());
  for (const std::string output : {"--out mine.png", "--out link.png", "--svg ./mine.png"}) {
    expect("ln -sf mine.png link.png; cltour-images --in mine.png " + output, 2,
           {"would overwrite the input of --in"});
  }
  EXPECT_EQ(read("mine.png"), six.file());
  expect("cltour-images --in mine.png --out photo.jpg", 2, {"should end in .png"});
  expect("cltour-images --in mine.png --out no/such.png", 3, {"cannot write no/such.png"});
  expect("cltour-images --in mine.png --out /dev/full", 3, {"cannot write /dev/full"});
  expect("cat mine.png | cltour-images --in /dev/stdin --out 'a 图.PNG' && test -s 'a 图.PNG'", 0);
}

}  // namespace
