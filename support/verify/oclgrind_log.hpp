// The errors in a log of Oclgrind, the simulator.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cltour {

struct OclgrindError {
  enum class Kind {
    divergence,
    data_race,
    uninitialized,
    invalid_access,
    other,
    trap,         ///< The kernel called __builtin_trap, which ends the launch.
    unsupported,  ///< Oclgrind has met code that it cannot run.
    too_many,     ///< It has met its limit on errors.
  };

  struct Place {
    std::string site;  ///< "input.cl:5"
    std::string column;

    bool operator==(const Place&) const = default;
  };

  bool ends_launch() const { return kind == Kind::trap || kind == Kind::unsupported; }

  Kind kind = Kind::other;
  std::string what;  ///< The heading without its address, so that it is the same for each repeat.
  std::string kernel;
  std::vector<Place> places;  ///< A race has two.
  std::string details;        ///< The work-items and their lines of source, ready to print.
};

std::vector<OclgrindError> parse_oclgrind_log(std::string_view log);

}  // namespace cltour
