// Reading a file as people save it.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace cltour {

/// A file's bytes. Throws an Error if it cannot be read or is larger than the limit.
std::string read_bytes(const std::filesystem::path& file, std::size_t max_mib);

/// Text with "\n" line ends and no byte order mark. UTF-16 becomes UTF-8; any other encoding keeps
/// its bytes. Throws an Error that names `file` if the bytes are not text.
std::string decode_text(std::string bytes, const std::string& file);

}  // namespace cltour
