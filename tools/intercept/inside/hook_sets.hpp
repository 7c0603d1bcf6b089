// How a call goes through a tool.
//
// A hook set is a class with any of these members, for the functions or families that it cares
// about. Where several fit a call, the most specific is chosen, as for any overloaded function.
//
//   void before(const CreateBuffer& call);
//   void around(CreateBuffer& call, const PassOn& pass_on);
//   void after(const CreateBuffer& call);  // Whether it succeeded or not.
//
// Every set's `before` runs, in the order of the sets. Then each `around` wraps the next, and the
// last wraps the runtime. Then every `after` runs, in the same order as before.
//
// `around` may change the arguments, pass the call on more than once, or set its status and result
// and not pass it on at all. It has a copy, so `before` and `after` see what the program sees.
//
// The sets are made anew for each call. Their members carry things from one hook to the next, and
// what must last longer belongs in the tool's Process.
#pragma once

#include <tuple>

#include "api.hpp"
#include "process.hpp"
#include "python.hpp"

namespace cltour::intercept {

using PassOn = std::function<void()>;

template <typename... Sets>
class HookSets {
 public:
  template <typename Function>
  static void run(Function& call) {
    if (!is_the_programs_turn()) return pass_down(call);
    if constexpr (!std::derived_from<Function, Query>) find_script_line();
    std::tuple<Sets...> sets;
    (run_before(std::get<Sets>(sets), std::as_const(call)), ...);
    pass_down(call, std::get<Sets>(sets)...);
    (run_after(std::get<Sets>(sets), std::as_const(call)), ...);
  }

 private:
  static void run_before(auto& set, const auto& call) {
    if constexpr (requires { set.before(call); }) set.before(call);
  }

  static void run_after(auto& set, const auto& call) {
    if constexpr (requires { set.after(call); }) set.after(call);
  }

  static void pass_down(Call& call) { call.pass_to_runtime(); }

  static void pass_down(auto& call, auto& set, auto&... later_sets) {
    if constexpr (requires { set.around(call, PassOn()); }) {
      auto copy = call;
      const auto pass_on = [&] { pass_down(copy, later_sets...); };
      set.around(copy, std::cref(pass_on));  // By reference, std::function allocates nothing.
      call.status = copy.status;
      if constexpr (requires { call.result; }) call.result = copy.result;
    } else {
      pass_down(call, later_sets...);
    }
  }
};

}  // namespace cltour::intercept
