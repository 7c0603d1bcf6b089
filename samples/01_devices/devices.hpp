#pragma once

#include <string>
#include <vector>

#include "support/sample.hpp"

/// What later lessons need to know about a device.
struct DeviceFacts {
  std::string name;
  std::string kind;
  std::string platform;
  std::string version;
  std::string c_version;
  cl_uint compute_units = 0;
  std::size_t max_group_size = 0;
  cltour::Size max_item_sizes;
  cl_ulong global_memory = 0;
  cl_ulong largest_buffer = 0;
  cl_ulong local_memory = 0;
  bool out_of_order = false;
  bool selected = false;
};

struct Options : cltour::CommonOptions {
  std::string system_root = "/";
};

Options parse_options(int argc, char** argv);

/// Each gives a sentence or two for every problem, with its likely fix.
std::vector<std::string> broken_drivers(const std::filesystem::path& root);
std::vector<std::string> idle_gpus(const std::filesystem::path& root,
                                   const std::vector<cl::Device>& devices);

void report(const std::vector<DeviceFacts>& devices, const std::vector<std::string>& problems,
            const cltour::CommonOptions& options);
