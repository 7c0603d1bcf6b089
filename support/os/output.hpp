// Writing files so that nothing is lost, and nothing is left behind.
#pragma once

#include <filesystem>
#include <string_view>

#include "cltour/errors.hpp"

namespace cltour {

/// From now on, a standard stream that is closed, or is a pipe with no reader, only fails to be
/// written. A program that this one starts still gets the streams and SIGPIPE as they were.
void outlive_standard_streams();

/// A failure is kept for check_standard_streams, so that files can still be written after it.
void write_standard_output(std::string_view text);

/// A failure is ignored, since there is nowhere left to report it.
void write_standard_error(std::string_view text);

/// The reader has seen enough, as `head` has after ten lines.
struct BrokenPipe : Error {
  using Error::Error;
};

/// Throws an Error if a result could not be written to a standard stream, as on a full disk.
void check_standard_streams();

/// Whether writing `output` would change `file`, under whatever name or link. Neither need exist
/// yet. A device or a pipe has nothing to lose, and two open descriptors only add to one another.
bool would_overwrite(const std::filesystem::path& output, const std::filesystem::path& file);

/// Replaces the file whole, or throws an Error and leaves it as it was. Devices, pipes, open
/// descriptors and links are written through.
void replace_file(const std::filesystem::path& file, std::string_view contents);

}  // namespace cltour
