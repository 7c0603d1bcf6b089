// Reading a file as people save it, and keeping other users out of ours.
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

/// Makes a new, empty folder that only this user can enter. False if it exists, or on any failure.
bool create_private_folder(const std::filesystem::path& folder);

/// Whether this user owns the file or folder, and neither its group nor others may write it. Root
/// counts as every file's owner. Always true on Windows, whose access lists C++ cannot read.
bool is_safe_from_others(const std::filesystem::path& file);

}  // namespace cltour
