#include "api.hpp"

namespace cltour::intercept {
namespace {

template <typename Value>
Word to_word(Value value) {
  if constexpr (std::is_pointer_v<Value>)
    return reinterpret_cast<std::uintptr_t>(value);
  else
    return value;
}

// Is shown each argument in turn. In OpenCL, the length of a list comes just before it.
struct HandleFinder {
  const HandleVisitor& visit;
  cl_uint count = 0;

  template <typename Value>
  void look_at(Value value) {
    if constexpr (std::convertible_to<Value, Handle>) {
      visit(value, false);
    } else if constexpr (std::same_as<Value, cl_uint>) {
      count = value;
    } else if constexpr (OneOf<Value, const cl_event*, const cl_mem*, const cl_program*>) {
      for (cl_uint i = 0; value && i < count; ++i) visit(value[i], true);
    }
  }
};

template <typename Result>
void keep_result(auto& call, const auto& make_call) {
  call.status = CL_SUCCESS;
  if constexpr (std::is_void_v<Result>)
    make_call();
  else if constexpr (std::is_pointer_v<Result>)
    call.result = make_call();
  else
    call.status = make_call();
}

}  // namespace

#define AS_NAMED(Type, name, ...) {#Type, #name, to_word(MEMBER_FOR(name, __VA_ARGS__))},
#define LOOK_AT(Type, name, ...) finder.look_at(MEMBER_FOR(name, __VA_ARGS__));
#define AND_MEMBER(Type, name, ...) , MEMBER_FOR(name, __VA_ARGS__)

#define FUNCTION(Result, Name, Base, ...)                        \
  std::vector<NamedArgument> Name::arguments() const {           \
    return {EACH_PARAMETER(AS_NAMED, __VA_ARGS__)};              \
  }                                                              \
  void Name::for_each_handle(const HandleVisitor& visit) const { \
    [[maybe_unused]] HandleFinder finder{visit};                 \
    EACH_PARAMETER(LOOK_AT, __VA_ARGS__)                         \
  }                                                              \
  void Name::pass_to_runtime() {                                 \
    status_out = &status;                                        \
    keep_result<Result>(*this, [&] {                             \
      return call_runtime<&cl_icd_dispatch::cl##Name>(           \
          "cl" #Name EACH_PARAMETER(AND_MEMBER, __VA_ARGS__));   \
    });                                                          \
  }
#include "api.def"

}  // namespace cltour::intercept
