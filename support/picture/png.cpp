#include <png.h>

#include "support/picture/picture_file.hpp"

namespace cltour {
namespace {

// The chunks that we take as they are: four about colour, and the one that marks an animation.
constexpr std::string_view raw_chunks("gAMA\0cHRM\0sRGB\0cICP\0acTL\0", 25);

png_const_bytep png_bytes(std::string_view text) {
  return reinterpret_cast<png_const_bytep>(text.data());
}

// libpng warns only of what it can do without, and its error handler must not return.
void ignore_warning(png_structp /*png*/, png_const_charp /*message*/) {}

struct PngReader {
  png_structp png = png_create_read_struct(
      PNG_LIBPNG_VER_STRING, nullptr,
      [](png_structp, png_const_charp cause) { throw bad_input("the PNG is damaged: {}", cause); },
      ignore_warning);
  png_infop info = png_create_info_struct(png);
  ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }
};

struct PngWriter {
  png_structp png = png_create_write_struct(
      PNG_LIBPNG_VER_STRING, nullptr,
      [](png_structp, png_const_charp cause) {
        throw Error(Failure::system, fmt::format("cannot make the PNG: {}", cause));
      },
      ignore_warning);
  png_infop info = png_create_info_struct(png);
  ~PngWriter() { png_destroy_write_struct(&png, &info); }
};

void take_bytes(png_structp png, png_bytep to, std::size_t count) {
  auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
  if (count > rest.size()) png_error(png, "the file ends too early");
  rest.remove_prefix(rest.copy(reinterpret_cast<char*>(to), count));
}

void append_bytes(png_structp png, png_bytep from, std::size_t count) {
  static_cast<std::string*>(png_get_io_ptr(png))->append(from, from + count);
}

void read_colour_and_exif(png_structp png, png_infop info, PictureFile& file) {
  png_bytep data = nullptr;
  png_uint_32 size = 0;
  png_charp name = nullptr;
  int compression = 0;
  if (png_get_iCCP(png, info, &name, &compression, &data, &size))
    file.encoding.icc_profile.assign(data, data + size);
  if (png_get_eXIf_1(png, info, &size, &data)) file.exif.assign(data, data + size);

  png_unknown_chunkp chunks = nullptr;
  const int count = png_get_unknown_chunks(png, info, &chunks);
  for (const png_unknown_chunk& chunk : std::span(chunks, count)) {
    file.encoding.colour_chunks[{chunk.name, chunk.name + 4}] = {chunk.data,
                                                                 chunk.data + chunk.size};
  }
  // A profile overrules these, and libpng writes its own beside one that it knows.
  if (!file.encoding.icc_profile.empty()) {
    for (const char* overruled : {"gAMA", "cHRM", "sRGB"})
      file.encoding.colour_chunks.erase(overruled);
  }
  if (file.encoding.colour_chunks.erase("acTL") > 0)
    note("this PNG is animated, and only its first picture is used");
}

}  // namespace

PictureFile decode_png(std::string_view bytes, const cl::Device& device) {
  const PngReader reader;
  const auto& [png, info] = reader;
  png_set_read_fn(png, &bytes, take_bytes);
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // Ours have a clearer message.
  png_set_chunk_malloc_max(png, 64 << 20);
  png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, png_bytes(raw_chunks), 5);
  png_read_info(png, info);

  const std::size_t width = png_get_image_width(png, info),
                    height = png_get_image_height(png, info);
  check_picture_size(width, height, device);
  const int type = png_get_color_type(png, info);
  PictureFile file{
      {width, height, std::vector<Pixel>(width * height)},
      {.grey = (type & PNG_COLOR_MASK_COLOR) == 0,
       .alpha = (type & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(png, info, PNG_INFO_tRNS) != 0,
       .bits = png_get_bit_depth(png, info) == 16 ? 16 : 8}};

  // Whatever the file holds, ask for our Pixel.
  png_set_expand_16(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
  if (std::endian::native == std::endian::little) png_set_swap(png);
  std::vector<png_bytep> rows(height);
  for (std::size_t y = 0; y < height; ++y)
    rows[y] = reinterpret_cast<png_bytep>(&file.picture.pixels[y * width]);
  png_read_image(png, rows.data());
  png_read_end(png, info);
  read_colour_and_exif(png, info, file);
  return file;
}

std::string encode_png(const Bitmap& picture, const Encoding& encoding) {
  std::string bytes;
  const PngWriter writer;
  const auto& [png, info] = writer;
  png_set_write_fn(png, &bytes, append_bytes, [](png_structp) {});
  png_set_compression_level(png, 3);  // Far quicker than the default, and nearly as small.
  png_set_benign_errors(png, 1);      // A profile that libpng dislikes is left out.
  const int type =
      (encoding.grey ? 0 : PNG_COLOR_MASK_COLOR) | (encoding.alpha ? PNG_COLOR_MASK_ALPHA : 0);
  png_set_IHDR(png, info, static_cast<png_uint_32>(picture.width),
               static_cast<png_uint_32>(picture.height), encoding.bits, type, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  if (!encoding.icc_profile.empty()) {
    png_set_iCCP(png, info, "profile", PNG_COMPRESSION_TYPE_BASE, png_bytes(encoding.icc_profile),
                 static_cast<png_uint_32>(encoding.icc_profile.size()));
  }
  png_write_info(png, info);
  for (const auto& [name, data] : encoding.colour_chunks)
    png_write_chunk(png, png_bytes(name), png_bytes(data), data.size());

  std::vector<int> channels = encoding.grey ? std::vector{0} : std::vector{0, 1, 2};
  if (encoding.alpha) channels.push_back(3);
  std::vector<png_byte> row(png_get_rowbytes(png, info));
  for (std::size_t y = 0; y < picture.height; ++y) {
    png_bytep next = row.data();
    for (const Pixel& pixel : std::span(picture.pixels).subspan(y * picture.width, picture.width)) {
      for (const int channel : channels) {
        if (encoding.bits == 16) png_save_uint_16(next, pixel[channel]);
        if (encoding.bits == 8) *next = static_cast<png_byte>((pixel[channel] + 128) / 257);
        next += encoding.bits / 8;
      }
    }
    png_write_row(png, row.data());
  }
  png_write_end(png, nullptr);
  return bytes;
}

}  // namespace cltour
