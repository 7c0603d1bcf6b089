#include <cstdio>  // jpeglib.h uses FILE, and does not include it.

#include <jpeglib.h>
// This needs the one above.
#include <jerror.h>

#include "support/picture/picture_file.hpp"

namespace cltour {
namespace {

[[noreturn]] void refuse_jpeg(j_common_ptr jpeg) {
  std::array<char, JMSG_LENGTH_MAX> cause{};
  jpeg->err->format_message(jpeg, cause.data());
  throw bad_input("the JPEG is damaged, or of a kind that libjpeg lacks: {}", cause.data());
}

// Some cameras leave bytes between the headers, or zeros after the pixels. Other bytes after the
// pixels mean that the decoder lost its way, and finished early.
bool is_padding(const jpeg_decompress_struct& jpeg) {
  const JOCTET* end = jpeg.src->next_input_byte;
  return jpeg.input_scan_number == 0 ||
         std::all_of(end - jpeg.err->msg_parm.i[0], end, [](JOCTET byte) { return byte == 0; });
}

// Where pixels are lost, libjpeg only warns, and makes some up. So all but a few warnings are
// errors.
void on_jpeg_message(j_common_ptr jpeg, int level) {
  const int code = jpeg->err->msg_code;
  const bool harmless =
      level >= 0 || code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL ||
      code == JWRN_BOGUS_ICC ||
      (code == JWRN_EXTRANEOUS_DATA && is_padding(*reinterpret_cast<j_decompress_ptr>(jpeg)));
  if (!harmless) refuse_jpeg(jpeg);
}

struct JpegReader {
  jpeg_error_mgr errors{};
  jpeg_decompress_struct jpeg{};

  JpegReader() {
    jpeg.err = jpeg_std_error(&errors);
    errors.error_exit = refuse_jpeg;
    errors.emit_message = on_jpeg_message;
    jpeg_create_decompress(&jpeg);
  }
  ~JpegReader() { jpeg_destroy_decompress(&jpeg); }
};

std::string exif_of(const jpeg_decompress_struct& jpeg) {
  constexpr std::string_view label("Exif\0\0", 6);
  for (jpeg_saved_marker_ptr marker = jpeg.marker_list; marker; marker = marker->next) {
    const std::string data(marker->data, marker->data + marker->data_length);
    if (data.starts_with(label)) return data.substr(label.size());
  }
  return {};
}

std::string profile_of(jpeg_decompress_struct& jpeg) {
  JOCTET* data = nullptr;
  unsigned size = 0;
  if (!jpeg_read_icc_profile(&jpeg, &data, &size)) return {};
  std::string profile(data, data + size);
  std::free(data);
  return profile;
}

}  // namespace

PictureFile decode_jpeg(std::string_view bytes, const cl::Device& device) {
  JpegReader reader;
  jpeg_decompress_struct& jpeg = reader.jpeg;
  jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  jpeg_save_markers(&jpeg, JPEG_APP0 + 1, 0xFFFF);  // EXIF
  jpeg_save_markers(&jpeg, JPEG_APP0 + 2, 0xFFFF);  // The ICC profile
  jpeg_read_header(&jpeg, TRUE);
  check_picture_size(jpeg.image_width, jpeg.image_height, device);

  PictureFile file{{jpeg.image_width, jpeg.image_height},
                   {.grey = jpeg.out_color_space == JCS_GRAYSCALE},
                   exif_of(jpeg)};
  // CMYK is stored as the light that each ink lets through. So the first three channels are nearly
  // red, green and blue, and the fourth dims them. For the others, the fourth is always 255.
  if (jpeg.out_color_space == JCS_CMYK) {
    note("this JPEG is in CMYK, for print, so its colours in RGB are approximate");
  } else {
    jpeg.out_color_space = JCS_EXT_RGBA;
    file.encoding.icc_profile = profile_of(jpeg);
  }

  jpeg_start_decompress(&jpeg);
  file.picture.pixels.reserve(file.picture.width * file.picture.height);
  std::vector<std::array<JSAMPLE, 4>> row(file.picture.width);
  while (jpeg.output_scanline < jpeg.output_height) {
    JSAMPROW start = row[0].data();
    jpeg_read_scanlines(&jpeg, &start, 1);
    for (const auto& stored : row) {
      const auto channel = [&](int i) {
        return static_cast<cl_ushort>((stored[i] * stored[3] + 127) / 255 * 257);
      };
      file.picture.pixels.push_back({channel(0), channel(1), channel(2), 65535});
    }
  }
  jpeg_finish_decompress(&jpeg);
  return file;
}

}  // namespace cltour
