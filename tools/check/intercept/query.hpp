// What all the clGet...Info calls have in common.
#pragma once

#include <fmt/format.h>

#include "call.hpp"

namespace cltour::check {

/// Asking about something that this runtime has never heard of is no mistake.
template <typename Ask>
Cause why_query_failed(cl_int status, Ask ask, size_t room) {
  if (status != CL_INVALID_VALUE) {
    return absent_feature_if(status == CL_INVALID_OPERATION ||
                             status == CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
  }
  size_t needed = 0;
  if (ask(0, nullptr, &needed) != CL_SUCCESS || needed <= room) return absent_feature_if(true);
  return {fmt::format("the answer takes {} bytes, and there is room for {}", needed, room),
          "use the type that the specification gives; for text or a list, ask for its size first."};
}

template <typename Ask>
cl_int query(Call call, Ask ask, size_t room, void* value, size_t* size) {
  return call.returned(ask(room, value, size),
                       [&](cl_int status) { return why_query_failed(status, ask, room); });
}

}  // namespace cltour::check
