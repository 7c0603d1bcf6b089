// A struct for each OpenCL function, with a member for each parameter. The call
// clFlush(command_queue) is a `Flush`, with `command_queue` and all that a Call has.
#pragma once

#include "call.hpp"

// EACH_PARAMETER(F, (int, a), (int, b)) is F(int, a) F(int, b). No function has more than 14.
#define EACH_PARAMETER(F, ...) __VA_OPT__(PARAMETER_1(F, __VA_ARGS__))
#define PARAMETER_1(F, one, ...) F one __VA_OPT__(PARAMETER_2(F, __VA_ARGS__))
#define PARAMETER_2(F, one, ...) F one __VA_OPT__(PARAMETER_3(F, __VA_ARGS__))
#define PARAMETER_3(F, one, ...) F one __VA_OPT__(PARAMETER_4(F, __VA_ARGS__))
#define PARAMETER_4(F, one, ...) F one __VA_OPT__(PARAMETER_5(F, __VA_ARGS__))
#define PARAMETER_5(F, one, ...) F one __VA_OPT__(PARAMETER_6(F, __VA_ARGS__))
#define PARAMETER_6(F, one, ...) F one __VA_OPT__(PARAMETER_7(F, __VA_ARGS__))
#define PARAMETER_7(F, one, ...) F one __VA_OPT__(PARAMETER_8(F, __VA_ARGS__))
#define PARAMETER_8(F, one, ...) F one __VA_OPT__(PARAMETER_9(F, __VA_ARGS__))
#define PARAMETER_9(F, one, ...) F one __VA_OPT__(PARAMETER_10(F, __VA_ARGS__))
#define PARAMETER_10(F, one, ...) F one __VA_OPT__(PARAMETER_11(F, __VA_ARGS__))
#define PARAMETER_11(F, one, ...) F one __VA_OPT__(PARAMETER_12(F, __VA_ARGS__))
#define PARAMETER_12(F, one, ...) F one __VA_OPT__(PARAMETER_13(F, __VA_ARGS__))
#define PARAMETER_13(F, one, ...) F one __VA_OPT__(PARAMETER_14(F, __VA_ARGS__))
#define PARAMETER_14(F, one) F one

#define FIRST_OF(first, ...) first
// The member that holds a parameter: the base's if the list names one, or else one of its own.
#define MEMBER_FOR(name, ...) FIRST_OF(__VA_OPT__(__VA_ARGS__, ) name)
#define DECLARE_IF_OWN(Type, name, ...) FIRST_OF(__VA_OPT__(, ) Type name{};)

namespace cltour::intercept {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FUNCTION(Result, Name, Base, ...)                            \
  struct Name final : Base {                                         \
    EACH_PARAMETER(DECLARE_IF_OWN, __VA_ARGS__)                      \
    std::vector<NamedArgument> arguments() const override;           \
    void for_each_handle(const HandleVisitor& visit) const override; \
    void pass_to_runtime() override;                                 \
  };
// NOLINTEND(bugprone-macro-parentheses)
#include "api.def"

}  // namespace cltour::intercept
