// The kinds of object that a program retains and releases. A launcher may include this too.
#pragma once

#include <array>

namespace cltour::intercept {

enum class ObjectType { context, queue, memory, sampler, program, kernel, event };

constexpr std::array object_type_names = {"context", "queue",  "memory object", "sampler",
                                          "program", "kernel", "event"};

inline const char* type_name(ObjectType type) {
  return object_type_names.at(static_cast<std::size_t>(type));
}

}  // namespace cltour::intercept
