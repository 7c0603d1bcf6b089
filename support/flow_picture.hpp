// A picture of data that passes through stages, left to right.
#pragma once

#include <string>
#include <vector>

namespace cltour {

struct FlowStage {
  std::string place;  ///< Stages in the same place have the same colour.
  std::string what;
  std::string reached_by;  ///< The label of the arrow that leads here.
};

/// Does nothing if `file` is empty.
void draw_flow(const std::vector<FlowStage>& stages, const std::string& file);

}  // namespace cltour
