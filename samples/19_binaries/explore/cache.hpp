#pragma once

#include <filesystem>

#include "lesson.hpp"
#include "support/report/report.hpp"

std::filesystem::path default_cache_folder();

/// Gets the program through the device's file in the folder, and says what became of that file.
Cached use_cache(const cltour::Report& report, const Recipe& recipe,
                 const std::filesystem::path& folder);
