// Running cltour-instrument on a program, and what it says.
#pragma once

#include <map>
#include <nlohmann/json.hpp>

#include "tools/intercept/inside/opencl.hpp"

namespace cltour::check {

/// A kernel's parameter, or one of its local variables.
struct Variable {
  std::string space;        ///< Of what it points to: "global", "local" and so on, or "sampler".
  bool is_given = false;    ///< Whether the twin takes a cltour_Memory for it.
  std::string number_type;  ///< Such as "float4", of its value or of what it points to.
  std::size_t size = 0;     ///< Likewise.
  std::string layout;       ///< Likewise, if that is a struct.
  bool reads = false, writes = false, may_write = false;
  std::size_t piece = 0;  ///< The fewest bytes that are used apart from their neighbours.

  bool operator==(const Variable&) const = default;
};

struct KernelFacts {
  std::vector<Variable> variables;  ///< The parameters come first.
  std::string orders_by;            ///< Any means of order that the check for races does not know.
};

struct Rewriting {
  std::string refusal;  ///< Why there is no twin. If there is a reason, the rest is empty.
  std::string file;     ///< The reply, in which the launcher looks up the twin's sites.
  /// With this, it can be made again in another run, whatever has become of the headers.
  nlohmann::json request;

  std::string twin, options, options_for_large_groups;
  std::size_t most_objects = 0, log_bytes = 0, spare_local_bytes = 0;
  std::map<std::string, KernelFacts> kernels;
  std::map<std::string, unsigned> decimal_commas;
};

/// The request has `source`, `options` and `headers`, or is an earlier Rewriting's.
Rewriting rewrite(cl_context context, cl_device_id device, nlohmann::json request);

/// A saved binary has no source. So the request is kept in the user's cache when the program asks
/// for its binary, and found again by that binary's hash. Loading gives null if there is none.
void save_request(std::string_view binary, const nlohmann::json& request);
nlohmann::json load_request(std::string_view binary);

}  // namespace cltour::check
