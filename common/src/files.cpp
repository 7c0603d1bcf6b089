#include "cltour/files.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "cltour/errors.hpp"
#include "paths.hpp"

namespace cltour {
namespace {

// Throws if the bytes are not UTF-16. A path is the standard library's converter between UTFs.
std::string from_utf16(const std::string& bytes, bool big_endian) {
  if (bytes.size() % 2 != 0) throw std::runtime_error("half a character");
  std::u16string units(bytes.size() / 2, u'\0');
  for (std::size_t i = 0; i < units.size(); ++i) {
    const auto high = static_cast<unsigned char>(bytes[2 * i + (big_endian ? 0 : 1)]);
    const auto low = static_cast<unsigned char>(bytes[2 * i + (big_endian ? 1 : 0)]);
    units[i] = static_cast<char16_t>(high << 8 | low);
  }
  const std::u8string text = std::filesystem::path(units).u8string();
  return {text.begin(), text.end()};
}

void use_unix_line_ends(std::string& text) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] == '\n') continue;
    text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
}

}  // namespace

std::string read_bytes(const std::filesystem::path& file, std::size_t max_mib) {
  const std::filesystem::path path = as_utf8_path(file);
  const auto refusal = [&path](std::string_view cause) {
    return Error(Failure::bad_input, fmt::format("cannot read {}: {}", path.string(), cause));
  };
  const std::string too_large = fmt::format("it is larger than the limit of {} MiB", max_mib);
  std::error_code no_size;
  if (std::filesystem::is_directory(path, no_size)) throw refusal("it is a folder");
  const std::uintmax_t size = std::filesystem::file_size(path, no_size);
  if (!no_size && size > max_mib << 20) throw refusal(too_large);

  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw refusal(std::strerror(errno));
  std::string bytes;
  if (!no_size) bytes.reserve(size);
  std::array<char, 1 << 16> block{};
  while (stream) {
    stream.read(block.data(), block.size());
    bytes.append(block.data(), static_cast<std::size_t>(stream.gcount()));
    if (bytes.size() > max_mib << 20) throw refusal(too_large);  // A pipe has no size to ask for.
  }
  if (stream.bad()) throw refusal(std::strerror(errno));
  return bytes;
}

std::string decode_text(std::string bytes, const std::string& file) try {
  // UTF-16 starts with its byte order mark, or with an ASCII character, half of which is zero.
  const bool big_endian = bytes.starts_with("\xFE\xFF") || bytes.starts_with('\0');
  const bool little_endian = bytes.starts_with("\xFF\xFE") || bytes.find('\0') == 1;
  std::string text = big_endian || little_endian ? from_utf16(bytes, big_endian) : std::move(bytes);
  if (text.find('\0') != std::string::npos) throw std::runtime_error("a zero byte");

  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (text.ends_with('\x1A')) text.pop_back();  // The end-of-file mark of old Windows tools.
  use_unix_line_ends(text);
  return text;
} catch (const std::runtime_error&) {
  throw Error(Failure::bad_input,
              fmt::format("{} is not a text file, or is damaged: save it as UTF-8 text", file));
}

}  // namespace cltour
