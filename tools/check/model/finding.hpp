// What the ordering model tells its user.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "clock.hpp"
#include "tools/intercept/inside/region.hpp"
#include "tools/intercept/inside/sites.hpp"

namespace cltour::check {

using namespace intercept;

/// A command, or a user event, which has queue 0.
struct Identity {
  const Site* site = nullptr;
  Number number = 0;
  std::size_t queue = 0;
  std::size_t context = 0;
  bool blocking = false;
  bool in_callback = false;
};

/// A buffer, a sub-buffer or an image. Plain host memory has number 0.
struct Memory {
  std::size_t number = 0;
  std::size_t parent = 0;
  std::size_t context = 0;
  std::uint64_t base = 0;  ///< Where it starts in its storage.
  std::uint64_t size = 0;
  bool is_image = false;
};

/// Memory objects are numbered in the order in which the program made them.
inline std::string name_of(const Memory& memory) {
  if (memory.number == 0) return "host memory";
  const char* kind = memory.is_image ? "image " : memory.parent ? "sub-buffer " : "buffer ";
  return kind + std::to_string(memory.number) +
         (memory.parent ? " of buffer " + std::to_string(memory.parent) : "");
}

enum class Mode { none, read, may_write, write };

/// A command and what it does to one piece of memory.
struct MemoryUse {
  Identity command;
  Mode mode = Mode::none;
  std::string_view argument;  ///< The name of a kernel's parameter.
  Memory memory;
};

enum class Kind { race, mapped, unflushed, foreign, uninitialized, unfinished, running };

struct Finding {
  Kind kind = Kind::race;
  MemoryUse first;
  MemoryUse second;
  Bytes bytes;  ///< Positions in the storage that both parties' memory lies in.
};

class Findings {
 public:
  virtual ~Findings() = default;
  /// Returns the report's id, for withdraw().
  virtual std::size_t add(const Finding& finding) = 0;
  /// Some findings stand only until the program mends them: it may hang or crash before that.
  virtual void withdraw(std::size_t report_id) = 0;
  /// Names something that was not checked, for the summary.
  virtual void not_checked(const std::string& what) = 0;
};

}  // namespace cltour::check
