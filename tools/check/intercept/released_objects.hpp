// What is wrong with using a handle. The caller fills in the mistake's `second`, the user.
#pragma once

#include <optional>

#include "journal.hpp"
#include "tools/intercept/inside/objects.hpp"

namespace cltour::check {

/// `how` says how the released object was used.
Mistake use_after_release(const Object& object, const std::string& how);

/// For a handle that was released, or that is no memory object though it should be.
std::optional<Mistake> check_use(const Objects& objects, Handle handle, const char* how);

}  // namespace cltour::check
