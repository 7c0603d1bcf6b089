#include "text.hpp"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <optional>

#include "cltour/errors.hpp"

namespace cltour {
namespace {

std::optional<std::string> convert(std::string bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string text(bytes.size() * 3, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left != 0) return std::nullopt;
  text.resize(text.size() - out_left);
  return text;
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const std::size_t bytes = first_character(text).bytes;
    if (bytes == 0) return false;
    text.remove_prefix(bytes);
  }
  return true;
}

const char* utf16_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF")) return "UTF-16BE";
  // With no BOM, the zero half of the first character gives it away.
  if (bytes.size() < 2 || (bytes[0] == '\0') == (bytes[1] == '\0')) return nullptr;
  return bytes[0] == '\0' ? "UTF-16BE" : "UTF-16LE";
}

bool could_be_western(std::string_view bytes) {
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const auto byte = static_cast<unsigned char>(bytes[i]);
    if (byte >= 0x80 && (byte < 0xA0 || bytes.substr(i + 1).starts_with('\\'))) return false;
  }
  return true;
}

// These encodings carry no label, so this is a guess. What matters is that a two-byte character
// ending in 0x5C stays one character: read as a backslash, it would join two lines.
std::optional<std::string> from_legacy_encoding(const std::string& bytes) {
  if (convert(bytes, "GB2312")) return convert(bytes, "GB18030");
  if (could_be_western(bytes)) return convert(bytes, "ISO-8859-1");
  std::optional<std::string> japanese = convert(bytes, "CP932");
  const auto has_kana = [](const std::string& text) {
    return contains(text, "\xE3\x81") || contains(text, "\xE3\x82") || contains(text, "\xE3\x83");
  };
  if (japanese && has_kana(*japanese)) return japanese;
  for (const char* encoding : {"GB18030", "CP932", "WINDOWS-1252", "ISO-8859-1"}) {
    if (std::optional<std::string> text = convert(bytes, encoding)) return text;
  }
  return std::nullopt;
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
  const auto refusal = [&file](std::string_view cause) {
    return Error(Failure::bad_input, fmt::format("cannot read {}: {}", file.string(), cause));
  };
  const std::string too_large = fmt::format("it is larger than the limit of {} MiB", max_mib);
  std::error_code no_size;
  const std::uintmax_t size = std::filesystem::file_size(file, no_size);
  if (no_size == std::errc::is_a_directory) throw refusal("it is a folder");
  if (!no_size && size > max_mib << 20) throw refusal(too_large);

  std::ifstream stream(file, std::ios::binary);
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

std::string decode_text(std::string bytes, const std::string& file) {
  std::optional<std::string> text;
  if (const char* encoding = utf16_encoding(bytes)) {
    text = convert(std::move(bytes), encoding);
  } else {
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
    text = is_utf8(bytes) ? std::move(bytes) : from_legacy_encoding(bytes);
  }
  if (!text || text->find('\0') != std::string::npos) {
    throw Error(Failure::bad_input,
                fmt::format("{} is not a text file, or is damaged: save it as UTF-8 text", file));
  }
  if (text->starts_with("\xEF\xBB\xBF")) text->erase(0, 3);
  if (text->ends_with('\x1A')) text->pop_back();  // The end-of-file mark of old Windows tools.
  use_unix_line_ends(*text);
  return std::move(*text);
}

Character first_character(std::string_view text) {
  if (text.empty()) return {};
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const std::size_t bytes = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < bytes) return {};
  char32_t code_point = lead & (0x7F >> bytes);
  for (const char next : text.substr(1, bytes - 1)) {
    if ((next & 0xC0) != 0x80) return {};
    code_point = code_point << 6 | (next & 0x3F);
  }
  return {code_point, bytes};
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const auto [c, bytes] = first_character(text);
    const bool wide = (c >= 0x2E80 && c <= 0xD7A3) || (c >= 0xFF01 && c <= 0xFF60) || c >= 0x1F300;
    width += wide ? 2 : 1;
    text.remove_prefix(std::max<std::size_t>(bytes, 1));
  }
  return width;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (;;) {
    const std::size_t end = text.find(separator);
    parts.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (std::size_t i = 0; i < parts.size(); ++i) text.append(i ? separator : "").append(parts[i]);
  return text;
}

std::string_view trim(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lowered;
}

}  // namespace cltour
