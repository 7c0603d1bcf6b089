#pragma once

#include <string>
#include <vector>

#include "lesson.hpp"
#include "support/report/outcome.hpp"

std::filesystem::path default_cache_folder();

/// Gets the program through the device's file in the folder, and says what became of that file.
Cached use_cache(const Recipe& recipe, const std::filesystem::path& folder);

/// One start of a process, from asking for the program to having its first result.
struct Start {
  std::string way;
  bool driver_cache_is_warm = false;
  double build_ms = 0, launch_ms = 0, total_ms = 0;
};

/// Prints the table, saves the picture, and returns the JSON member `starts`.
cltour::Json report_starts(const std::vector<Start>& starts, const std::string& svg_file);
