// From a file to the text and the options that the driver gets, and from its log back to the file.
// Preprocessing is left to the driver: we only look at which files a directive names.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace cltour {

struct Build;

// odd_characters.cpp: characters beyond ASCII, which a kernel's compiler handles badly.

struct OddCharacter {
  std::size_t offset = 0;
  std::string message;  ///< Empty if there is none.
};

bool is_utf8(std::string_view text);
/// The first character in the line's code that only looks like ASCII, or is not UTF-8.
OddCharacter find_odd_character(std::string_view line);

// source_file.cpp: one file, as its author saved it and as a driver can read it.

constexpr std::size_t max_source_mib = 16;

struct SourceFile {
  std::string name;                      ///< As its author would write it.
  std::vector<std::string> saved_lines;  ///< What a log quotes.
  std::vector<std::string> lines;        ///< What the driver gets, line for line.
  std::string remedy;                    ///< If it was converted: how its author can avoid that.
  std::size_t converted_line = 1;
  bool has_added_error = false;           ///< One of `lines` is an #error of ours.
  std::set<std::filesystem::path> paths;  ///< Of a header: all that led to it.

  std::string text() const;
  std::filesystem::path folder() const;
};

SourceFile load_source_file(const std::filesystem::path& path);

/// What follows the # of a directive, or nothing.
std::string_view directive_in(std::string_view line);
/// The part that may name a file: of "a.h" or <a.h>, or for a macro, of QUOTE(a.h), =a.h or a.h.
std::string_view file_name_in(std::string_view directive);
/// True for #include "a.h" and <a.h>. False for #include_next, and for a name in a macro.
bool is_plain_include(std::string_view directive);
bool is_line_directive(std::string_view line);

// build_options.cpp

using Folders = std::vector<std::filesystem::path>;

struct BuildOptions {
  Folders include_folders;
  std::vector<std::string> others;
};

BuildOptions parse_build_options(const std::string& options);

// headers.cpp and include_limits.cpp

using Headers = std::map<std::filesystem::path, SourceFile>;  ///< By canonical path.

/// Every file that a directive or a -D names, at any depth.
Headers find_headers(const SourceFile& main, const BuildOptions& options);

/// Puts an #error where a header would include itself without end, and throws an Error if headers
/// without guards add up to more than the limit.
void limit_includes(SourceFile& main, Headers& headers);

// source.cpp

struct Source {
  std::string text, options;  ///< For the driver.
  SourceFile main;
  Headers headers;
  /// Holds converted copies of the headers, and links to folders whose names a driver would split.
  std::shared_ptr<const std::filesystem::path> scratch;

  /// The header that the driver knows by this name, or null.
  const SourceFile* header_named(std::string_view name) const;
};

Source prepare_source(const std::filesystem::path& file, const std::string& options);

// build_log.cpp

/// Turns on the usual warnings, which PoCL has no option for. Not every log honours the #line.
constexpr std::string_view warnings_prelude =
    "#pragma clang diagnostic warning \"-Wall\"\n#line 1 \"<text>\"\n";
/// PoCL 5 reads the text twice, and would find fault with its own headers the second time.
constexpr std::string_view warnings_coda = "\n#pragma clang diagnostic ignored \"-Wcomment\"\n";

/// Fills in the log and the diagnostics from the raw log. Lines in no form that we know pass
/// through, so nothing that the runtime said is lost.
void map_build_log(const Source& source, bool has_prelude, Build& build);

}  // namespace cltour
