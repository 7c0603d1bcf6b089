#pragma once

#include <string>
#include <vector>

#include "lesson.hpp"
#include "support/report/report.hpp"

std::filesystem::path default_cache_folder();

/// Gets the program through the device's file in the folder, and says what became of that file.
Cached use_cache(const cltour::Report& report, const Recipe& recipe,
                 const std::filesystem::path& folder);

/// One start of a process, from asking for the program to having its first result.
struct Start {
  std::string from;
  std::string driver_cache;  ///< "empty" or "warm".
  double build_ms = 0, launch_ms = 0, total_ms = 0;
};

/// The table, and its picture.
void show_starts(cltour::Report& report, const std::vector<Start>& starts,
                 const std::string& svg_file);
