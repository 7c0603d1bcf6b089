// The whole program: the device code in front, each function rewritten, and a list of the kernels.
#include "kernels/check/log.h"
#include "rewriter.hpp"

namespace cltour::instrument {
namespace {

Json describe_variable(Program& program, CXCursor variable) {
  const CXType type = clang_getCursorType(variable);
  const bool is_parameter = variable.kind == CXCursor_ParmDecl;
  const bool leads_elsewhere = is_parameter && is_pointer(type);
  const CXType content = leads_elsewhere ? element_of(type) : type;
  const Uses uses = program.flow.uses_of(position_of(variable));
  return {{"name", take_string(clang_getCursorSpelling(variable))},
          {"space", is_sampler(type) ? "sampler" : keyword_of(space_of(content)).substr(2)},
          {"is_given", !is_parameter || has_bounds(type)},
          {"number_type", number_name_of(content)},
          {"size", size_of(content)},
          {"layout", layout_of(content)},
          {"reads", uses.reads},
          {"writes", uses.writes},
          {"may_write", uses.writes || (uses.may_write && !is_const(content))},
          {"piece", uses.piece}};
}

void add_calls(const Program& program, const std::string& function, std::set<std::string>& called) {
  if (!called.insert(function).second || !program.calls.contains(function)) return;
  for (const std::string& callee : program.calls.at(function)) add_calls(program, callee, called);
}

// The check for races knows only barriers of whole groups, and would misjudge these.
std::string other_means_of_order(const Program& program, const std::string& kernel) {
  std::set<std::string> called;
  add_calls(program, kernel, called);
  const auto calls = [&](const char* part) {
    return std::ranges::any_of(called,
                               [&](const std::string& name) { return contains(name, part); });
  };
  if (calls("sub_group_barrier")) return "sub-group barriers";
  // The atomics of OpenCL C 2.0 are fences themselves, unless they are relaxed.
  const bool has_ordered_atomics =
      std::ranges::any_of(std::array{"atomic_load", "atomic_store", "atomic_exchange",
                                     "atomic_fetch_", "atomic_compare_", "atomic_flag"},
                          calls);
  return has_ordered_atomics || (calls("atom") && calls("_fence")) ? "atomics and fences" : "";
}

std::string device_code(Program& program, std::size_t most_objects, std::size_t spare,
                        bool has_generic_space) {
  auto& largest = program.largest_access;
  std::string text = fmt::format(
      "#define CLTOUR_HAS_GENERIC {:d}\n#define CLTOUR_LOSES_POINTERS {:d}\n"
      "#define CLTOUR_MOST_OBJECTS {}\n#define CLTOUR_SPARE_BYTES {}\n"
      "#define CLTOUR_SPARE_PRIVATE_BYTES {}\n#define CLTOUR_SPARE_CONSTANT_BYTES {}\n"
      "#define CLTOUR_COUNTS {:d}\n#define CLTOUR_SITES {}\n",
      has_generic_space, program.loses_pointers, most_objects, spare,
      std::max<std::size_t>(largest[Space::private_], 1),
      std::max<std::size_t>(largest[Space::constant], 1), program.counts, program.sites.size());
  for (const char* file :
       {"log.h", "tally.h", "item.h", "races.h", "counts.h", "values.h", "bounds.h"})
    text += read_bytes(data_folder("kernels/check") / file, 1);
  return text;
}

}  // namespace

Json rewrite_program(Program program, bool has_generic_space) {
  const Syntax& syntax = program.syntax;
  if (!syntax.error().empty()) throw Refusal(syntax.error());
  std::vector<std::pair<CXCursor, std::string>> functions;
  std::vector<std::pair<CXCursor, std::vector<CXCursor>>> kernels;
  for (const CXCursor declaration : syntax.declarations()) {
    // The twin would have variables of its own.
    if (declaration.kind == CXCursor_VarDecl &&
        space_of(clang_getCursorType(declaration)) == Space::global &&
        !is_const(clang_getCursorType(declaration)))
      throw Refusal("its program has a global variable");
    if (declaration.kind != CXCursor_FunctionDecl || !is_defined(declaration)) continue;
    const bool as_kernel = is_kernel(clang_getCursorDefinition(declaration));
    FunctionRewriter rewriter(program, declaration, as_kernel);
    functions.emplace_back(declaration, rewriter.rewrite());
    if (as_kernel && clang_isCursorDefinition(declaration))
      kernels.emplace_back(declaration, rewriter.given_objects());
  }

  std::string text;
  std::size_t at = 0;
  for (const auto& [declaration, rewritten] : functions) {
    const Node node = Syntax::tree_of(declaration);
    text.append(syntax.text(at, node.begin)).append(rewritten);
    if (program.called_kernels.contains(node.name()))
      text += (clang_isCursorDefinition(declaration) ? "\n" : ";") +
              FunctionRewriter(program, declaration, false).rewrite();
    at = node.end;
  }
  text += syntax.text(at, syntax.size());

  Json result = {{"kernels", Json::object()}};
  std::size_t most_objects = 1;
  for (const auto& [kernel, given] : kernels) {
    const std::string name = take_string(clang_getCursorSpelling(kernel));
    Json variables = Json::array();
    for (const CXCursor parameter : parameters_of(kernel))
      variables.push_back(describe_variable(program, parameter));
    for (const CXCursor variable : given) {
      if (variable.kind == CXCursor_VarDecl)
        variables.push_back(describe_variable(program, variable));
    }
    result["kernels"][name] = {{"variables", variables},
                               {"orders_by", other_means_of_order(program, name)}};
    most_objects = std::max(most_objects, given.size());
  }
  auto& largest = program.largest_access;
  // No type needs more alignment than 128 bytes.
  const std::size_t spare = round_up(std::max({largest[Space::global], largest[Space::generic],
                                               largest[Space::local], std::size_t{1}}),
                                     128);
  result.update({{"twin", device_code(program, most_objects, spare, has_generic_space) + text},
                 {"options", join(program.options.for_twin, " ") + " -w"},
                 {"most_objects", most_objects},
                 {"log_bytes", CLTOUR_SPARE_OFFSET + 2 * spare +
                                   program.sites.size() * CLTOUR_KINDS * sizeof(cltour_u32)},
                 {"spare_local_bytes", largest[Space::local] > 0 ? 2 * spare : 1},
                 {"sites", program.sites},
                 {"objects", program.objects},
                 {"decimal_commas", program.decimal_commas}});
  return result;
}

}  // namespace cltour::instrument
