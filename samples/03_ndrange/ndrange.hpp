#pragma once

#include <array>
#include <string>
#include <vector>

#include "support/sample.hpp"

// The twins of the two structs in kernels/ndrange.cl.
struct Axis {
  cl_uint global_id, global_size, offset;
  cl_uint group_id, groups;
  cl_uint local_id, local_size;

  bool operator==(const Axis&) const = default;
};

struct Item {
  cl_uint work_dim;
  cl_uint padding;
  std::array<Axis, 3> axes;

  /// One field of each dimension in use: item.along(&Axis::local_id).
  cltour::Size along(cl_uint Axis::*field) const {
    cltour::Size values;
    for (cl_uint d = 0; d < work_dim && d < 3; ++d) values.push_back(axes[d].*field);
    return values;
  }
};

struct Launch {
  cltour::Size global;
  cltour::Size local;    ///< Empty: the runtime chooses.
  cltour::Size offset;   ///< Empty: ids start at 0.
  cltour::Size explain;  ///< The global id of the item to explain, if any.
};

struct Recording {
  Launch launch;
  std::vector<Item> items;  ///< Dimension 0 runs fastest.
  cltour::Verdict verdict;
};

struct Options : cltour::CommonOptions {
  std::vector<Launch> launches;
};

Options parse_options(int argc, char** argv);

/// Throws an Error if there are too many items to draw, or the ids or --item are out of range.
void check_launch(const Launch& launch);

/// Works out on the host what each item should have been told.
cltour::Verdict check_items(const Launch& launch, const std::vector<Item>& items);

void say_grid(const Recording& recording);
void draw_grids(const std::vector<Recording>& recordings, const std::string& file);
int report(const cl::Device& device, const std::vector<Recording>& recordings,
           const Options& options);
