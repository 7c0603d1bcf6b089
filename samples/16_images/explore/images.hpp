#pragma once

#include "lesson.hpp"
#include "support/picture/picture_file.hpp"

/// Shapes on a sky, with a little noise, so that no two neighbours are likely to be equal.
Picture test_picture(std::size_t width, std::size_t height);

/// Applies the filter on the host, and compares every channel of every pixel.
cltour::Verdict check_filter(Filter filter, const Picture& source, const Picture& result);

struct Stage {
  std::string name;
  Picture picture;
};

/// Each stage whole, and the same few pixels of each, magnified.
void draw_stages(const std::vector<Stage>& stages, const std::string& svg_file);
