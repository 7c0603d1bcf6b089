// Writing files so that nothing is lost, and nothing is left behind.
#pragma once

#include <filesystem>
#include <string_view>

namespace cltour {

/// Throws an Error if the text cannot be written, as on a full disk.
void write_standard_output(std::string_view text);

/// Replaces the file whole, or throws an Error and leaves it as it was. Devices, pipes, open
/// descriptors and links are written through.
void replace_file(const std::filesystem::path& file, std::string_view contents);

}  // namespace cltour
