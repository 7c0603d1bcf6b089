// An update that is made of two atomics is no data race, so Oclgrind reports nothing, and a device
// loses it only if another item happens to come in between. Here one always does. After each atomic
// an item gives way to the rest of its group, and after those on global memory the group gives way
// to the other group. OpenCL allows that order, so a right kernel stays right; and only one item
// runs at a time, so the order is the same however busy the machine is.
#include "grader.hpp"

namespace cltour::exercise {
namespace {

// This relies on two things that Oclgrind does. It runs each item of a group as far as its next
// barrier, and then goes round again even if some have ended, so a barrier is a way to yield. And
// it keeps constants in global memory, which gives OpenCL C 1.2 a variable that every function can
// reach.
constexpr const char* scheduler_source = R"(
typedef struct {
  uint round, round_of_item[256];
  uint arrived, arrived_before_round;  // At the kernel's own barriers.
  uint ended, used_global;
} cltour_Group;
typedef struct { uint turn; cltour_Group groups[2]; } cltour_State;
constant cltour_State cltour_storage = {0};

#define CLTOUR_STATE ((volatile global cltour_State*)(size_t)&cltour_storage)
#define CLTOUR_GROUP (get_group_id(0) + get_group_id(1))
#define CLTOUR_OURS CLTOUR_STATE->groups[CLTOUR_GROUP]
#define CLTOUR_ITEMS (get_local_size(0) * get_local_size(1))

void cltour_wait_for_turn(void) {
  if (get_num_groups(0) * get_num_groups(1) == 1) return;
  while (CLTOUR_STATE->turn != CLTOUR_GROUP &&
         CLTOUR_STATE->groups[1 - CLTOUR_GROUP].ended < CLTOUR_ITEMS) {}
}

void cltour_yield(void) {
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  volatile global cltour_Group* group = &CLTOUR_OURS;
  const size_t item = get_local_id(1) * get_local_size(0) + get_local_id(0);
  if (++group->round_of_item[item] <= group->round) return;
  // This item is the first of a new round.
  if (++group->round > 4000) {  // Counting rounds, unlike seconds, is the same on any machine.
    group->ended = CLTOUR_ITEMS;
    __builtin_trap();
  }
  group->arrived_before_round = group->arrived;
  if (!group->used_global) return;
  group->used_global = 0;
  CLTOUR_STATE->turn = 1 - CLTOUR_GROUP;
  cltour_wait_for_turn();
}

// The kernel's own barrier must hold an item for as many rounds as the others need to get there.
void cltour_barrier(cl_mem_fence_flags flags) {
  volatile global cltour_Group* group = &CLTOUR_OURS;
  const uint all = (group->arrived++ / CLTOUR_ITEMS + 1) * CLTOUR_ITEMS;
  do cltour_yield(); while (group->arrived_before_round < all && group->ended == 0);
}
#define barrier cltour_barrier
#define wait_group_events(count, list) (cltour_barrier(0), wait_group_events(count, list))

#define CLTOUR_AFTER(Type)                                                     \
  __attribute__((overloadable)) Type cltour_after(Type result, bool in_global) { \
    if (in_global) CLTOUR_OURS.used_global = 1;                                \
    cltour_yield();                                                            \
    return result;                                                             \
  }
CLTOUR_AFTER(int) CLTOUR_AFTER(uint) CLTOUR_AFTER(long) CLTOUR_AFTER(ulong) CLTOUR_AFTER(float)

// Oclgrind's local memory starts as zeros. It numbers the arrays in an address's top 16 bits, and
// ignores a store past the end of one.
void cltour_poison_local_memory(uint garbage) {
  for (size_t array = 1; array <= 16; ++array) {
    volatile local uint* words = (volatile local uint*)(array << 48);
    for (uint i = 0; i < 4096; ++i) {
      words[i] = garbage;
      if (words[i] != garbage) break;
    }
  }
}

// These are never called: the size of the result tells the address space.
__attribute__((overloadable)) int cltour_space(const volatile global void*);
__attribute__((overloadable)) char cltour_space(const volatile local void*);
)";

constexpr std::pair<const char*, const char*> atomics[] = {
    {"inc", "p"},    {"dec", "p"},     {"add", "p, a"},       {"sub", "p, a"},
    {"min", "p, a"}, {"max", "p, a"},  {"and", "p, a"},       {"or", "p, a"},
    {"xor", "p, a"}, {"xchg", "p, a"}, {"cmpxchg", "p, a, b"}};

// Oclgrind gives a kernel those local arrays whose function's name starts with its own.
constexpr const char* launch_source = R"(
#define {0} cltour_interleaved_answer
{1}
kernel void cltour_interleaved({2}) {{
  cltour_wait_for_turn();
  if (get_local_id(0) + get_local_id(1) == 0) cltour_poison_local_memory({4}u);
  cltour_interleaved_answer({3});
  ++CLTOUR_OURS.ended;
}}
)";

}  // namespace

Case case_to_interleave(const Exercise& exercise) {
  Case chosen;
  for (const Size& size : exercise.sizes) {
    Case test = exercise.make_case(size);
    if (test.groups() == 2) return test;
    if (test.groups() == 1) chosen = std::move(test);
  }
  return chosen;
}

cl::Kernel interleaved_kernel(const Exercise& exercise, const cl::Program& program) {
  std::string source = scheduler_source;
  for (const char* prefix : {"atomic", "atom"}) {
    for (const auto& [name, parameters] : atomics) {
      source += fmt::format(
          "#define {0}_{1}({2}) cltour_after({0}_{1}({2}), sizeof cltour_space(p) > 1)\n", prefix,
          name, parameters);
    }
  }
  // The names get a prefix, since the reader may have macros with the usual ones.
  std::vector<std::string> parameters, names;
  for (const std::string& parameter : exercise.parameters) {
    names.push_back(fmt::format("cltour_{}", names.size()));
    parameters.push_back(parameter.substr(0, parameter.rfind(' ') + 1) + names.back());
  }
  source += fmt::format(launch_source, exercise.name, program.getInfo<CL_PROGRAM_SOURCE>(),
                        join(parameters, ", "), join(names, ", "), poison_bits);
  return {build_like(program, source), "cltour_interleaved"};
}

}  // namespace cltour::exercise
