#pragma once

#include "lesson.hpp"
#include "support/support.hpp"

/// One field of each dimension in use: along(item, &Axis::local_id).
inline cltour::Size along(const Item& item, cl_uint Axis::*field) {
  cltour::Size values;
  for (cl_uint d = 0; d < item.work_dim && d < 3; ++d) values.push_back(item.axes[d].*field);
  return values;
}

struct Launch {
  cltour::Size global;
  cltour::Size local;    ///< Empty: the runtime chooses.
  cltour::Size offset;   ///< Empty: ids start at 0.
  cltour::Size explain;  ///< The global id of the item to explain, if any.
};

struct Recording {
  Launch launch;
  std::vector<Item> items;  ///< Dimension 0 runs fastest.
};

void say_grid(const cltour::Report& report, const Recording& recording);
void draw_grids(const std::vector<Recording>& recordings, const std::string& file);
