// Rewrites each function of a program so that it calls the checks in kernels/check. It only ever
// wraps the source's own text, so what is computed stays as it was.
#pragma once

#include "flow.hpp"
#include "preprocess.hpp"
#include "types.hpp"

namespace cltour::instrument {

/// What an expression's place in a statement does with the memory that it names. All but `none` are
/// in the order of the device code.
enum class Use { read, write, update, count, atomic, atomic_read, none };

struct Access {
  Use use = Use::read;
  CXType type{};          ///< With its address space.
  std::size_t count = 1;  ///< Of that type, side by side.
  std::size_t alignment = alignment_of(type);
  std::string spelling = spelling_of(type);
  /// Of a vector, the components that are used. Empty for all.
  std::vector<std::size_t> lanes;
  bool is_watched_for_races = true;
};

/// What the program's functions add up to.
struct Program {
  const Syntax& syntax;
  const Options& options;
  bool counts = false;  ///< For cltour-run, it also counts what it does.
  Flow flow;
  // The device code refers to these by number. The first few of each have a meaning of their own.
  Json sites = Json::array({Json::object()});
  Json objects = Json::array({Json::object(), Json::object()});
  std::map<Variable, std::size_t> object_numbers;
  std::map<Space, std::size_t> largest_access;
  bool loses_pointers = false;
  std::map<std::string, unsigned> decimal_commas;  ///< Each such -D option, and its line.

  /// The functions that each one calls, built-in ones too.
  std::map<std::string, std::set<std::string>> calls;
  std::set<std::string> called_kernels;
};

/// Such as v.xy, p->lo or v[2].
bool is_component(const Node& node);
std::vector<CXCursor> parameters_of(CXCursor function);
bool is_kernel(CXCursor function);
/// False for a built-in function, which has no body here.
bool is_defined(CXCursor function);
/// A pointer or a sampler, beside which its bounds travel.
bool has_bounds(CXType type);

class FunctionRewriter {
 public:
  /// A kernel that another calls is rewritten twice, the second time as a plain function.
  FunctionRewriter(Program& program, CXCursor function, bool as_kernel);

  std::string rewrite();
  /// A kernel's parameters that have bounds, and then its local variables: what cltour_Given holds.
  const std::vector<CXCursor>& given_objects() const { return given_; }

 private:
  // function.cpp
  std::vector<Edit> edit_signature();
  std::string begin_kernel();
  std::string adopt(CXCursor variable, const std::string& pointer, Space space);
  void visit(Node& node, Use use);
  void visit_children(Node& node);
  void visit_declarations(Node& statement);
  void visit_operator(Node& node, Use use);
  void visit_assignment(Node& node, Use use);
  void visit_call(Node& call);
  void look_for_decimal_comma(const Node& comma);

  // accesses.cpp
  /// The access that this expression makes, if it names memory that is checked.
  struct Target {
    Node* node = nullptr;  ///< What the check goes around.
    bool is_pointer = false;
    Access access;
  };
  std::optional<Target> target_of(Node& lvalue, Use use);
  /// `store` is the whole assignment, if what it stores is to be checked.
  void visit_lvalue(Node& lvalue, Use use, Node* store = nullptr);
  void visit_address(Node& lvalue);
  std::string bounds_for(const Target& target, Node& origin);
  std::string describe(const Node& where, const Access& access, const Variables& through);
  /// The text to put before and after a pointer, so that it is checked.
  static std::pair<std::string, std::string> check_of(const Access& access,
                                                      const std::string& described,
                                                      const std::string& bounds, bool fills_place);
  std::size_t add_site(const Node& where, Json facts = Json::object());
  /// With its address space and qualifiers, and without.
  std::string type_of(const Node& node) const;
  std::string value_type_of(const Node& node) const;
  void wrap_real(Node& value, const char* macro, bool has_site);

  // pointers.cpp
  Node* pointer_addressed_by(Node& node) const;
  void find_addressed_pointers(Node& node);
  /// The variable, call or choice that a pointer comes from, or that an lvalue lies in.
  Node& origin_of(Node& pointer);
  Node& origin_of_lvalue(Node& lvalue);
  std::optional<Variable> followed_variable(const Node& node) const;
  Variables variables_behind(Node& origin);
  /// An expression for the bounds, which holds once the pointer has been computed.
  std::string bounds_of(Node& origin);
  std::string bounds_of_object(const Node& name);
  std::string bounds_of_sampler(Node& sampler);
  /// Makes computing the pointer set `destination` to its bounds.
  void send_bounds(Node& pointer, const std::string& destination);
  std::string bounds_variable(Variable variable);
  std::string new_bounds_variable();
  std::size_t object_number(CXCursor variable);
  void lose(Node& pointer);

  // builtins.cpp
  void visit_builtin(Node& call, const std::string& name);
  void check_pointer_argument(Node& call, Node& pointer, std::optional<Use> use);
  bool check_vector_function(Node& call, const std::string& name);
  void check_copy(Node& call, bool is_strided);
  void check_portability(Node& call, const std::string& name);

  // counting.cpp
  void count(Node& node);
  void count_arithmetic(Node& node);
  Node* condition_of(Node& statement) const;

  Program& program_;
  const Syntax& syntax_ = program_.syntax;
  Node function_;
  bool as_kernel_;
  std::vector<CXCursor> given_;
  Variables addressed_;                     ///< Pointers that may change behind our back.
  std::set<std::string> bounds_variables_;  ///< To be declared at the start.
};

/// The whole program, checked, and what the host must know to launch it.
Json rewrite_program(Program program, bool has_generic_space);

/// The parameters of each kernel, by its name.
Json signatures_in(const Syntax& syntax);

}  // namespace cltour::instrument
