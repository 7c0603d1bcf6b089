#pragma once

#include <string>

#include "lesson.hpp"

/// Has the device search a small tree, and draws the way to what it found: through the tree, and
/// through memory.
void draw_search(const cl::CommandQueue& queue, const cl::Kernel& kernel, const std::string& file);
