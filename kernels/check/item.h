// What a checked work-item knows, and how it reports a fault.
//
// cltour-instrument puts the files of this folder in front of the kernels that it has rewritten.
// It defines the CLTOUR_ sizes that they use, and the checker defines CLTOUR_RACES.

#if __OPENCL_C_VERSION__ >= 120
#define CLTOUR_INLINE static __attribute__((always_inline))
#define CLTOUR_APART static __attribute__((noinline))
#else
#define CLTOUR_INLINE __attribute__((always_inline))
#define CLTOUR_APART __attribute__((noinline))
#endif
#define CLTOUR_RARELY(condition) __builtin_expect(condition, 0)

// The last group may be smaller than the others, from OpenCL C 2.0 on.
#if __OPENCL_C_VERSION__ >= 200
#define CLTOUR_GROUP_SIZE get_enqueued_local_size
#else
#define CLTOUR_GROUP_SIZE get_local_size
#endif
#define CLTOUR_XYZ(function, last) \
  (uint4)((uint)function(0), (uint)function(1), (uint)function(2), (uint)(last))

// An address space, as libclang numbers them.
enum { CLTOUR_GLOBAL = 1, CLTOUR_LOCAL, CLTOUR_CONSTANT, CLTOUR_PRIVATE, CLTOUR_GENERIC };

// Where a pointer may point. One of these travels beside each pointer of the program.
typedef struct {
  size_t begin, size;  // Of the object, or of the one row of it that is being indexed.
  size_t origin;       // Where the whole object begins.
  uint object, number, space, is_row;
  volatile global uint* cells;
  uint piece, cell;
} cltour_Bounds;

typedef struct {
  global cltour_Log* log;
  uint4 launch;  // Its caller, command, ordinal and uses_svm.
  // An access that is refused goes to one of these instead.
  local uchar* spare_local;
  private uchar* spare_private;
  // The kernel's arguments and local arrays, for a pointer whose bounds were lost.
  private cltour_Bounds* known;
  uint known_count;

  bool has_failed;  // What it does from then on is mostly a consequence, and is not reported.
  bool was_given_nan;
  uint nan_made_at;
  uint local_barriers, global_barriers;
} cltour_Item;

CLTOUR_INLINE size_t cltour_group_size(void) {
  return CLTOUR_GROUP_SIZE(0) * CLTOUR_GROUP_SIZE(1) * CLTOUR_GROUP_SIZE(2);
}

CLTOUR_INLINE size_t cltour_group_number(void) {
  return (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) +
         get_group_id(0);
}

// Items are numbered group by group, from 1.
CLTOUR_INLINE size_t cltour_item_number(void) {
  return 1 + cltour_group_number() * cltour_group_size() + get_local_id(0) +
         CLTOUR_GROUP_SIZE(0) * (get_local_id(1) + CLTOUR_GROUP_SIZE(1) * get_local_id(2));
}

// Every check calls this, so it takes few arguments, and calls nothing that a driver must inline.
// `what` is the kind, the site, the other site and the other item; `where` is the object, its number
// and is_row.
CLTOUR_APART void cltour_write_fault(global cltour_Log* log, uint4 launch, uint4 what, uint4 where,
                                     long offset, ulong size, uint4 item, uint4 global_size,
                                     uint4 local_size) {
  // Each check has a mark for each kind: the latest launch in which it failed.
  volatile global uint* mark =
      (global uint*)((global uchar*)log + CLTOUR_SPARE_OFFSET + CLTOUR_SPARE_BYTES) +
      what.y * CLTOUR_KINDS + what.x;
  if (*mark == launch.z) return;
  const uint last_launch = atomic_xchg(mark, launch.z);
  if (last_launch == launch.z) return;
  if (last_launch != 0) {
    for (uint i = 0; i < CLTOUR_MOST_FAULTS; ++i) {
      global cltour_Fault* fault = &log->fault[i];
      if (fault->kind == what.x && fault->site == what.y) ++fault->launches;
    }
    return;
  }

  const uint slot = atomic_inc(&log->faults);
  if (slot >= CLTOUR_MOST_FAULTS) return;
  global cltour_Fault* fault = &log->fault[slot];
  fault->kind = what.x, fault->site = what.y, fault->launches = 1;
  fault->other_site = what.z, fault->other_item = what.w;
  fault->caller = launch.x, fault->command = launch.y, fault->ordinal = launch.z;
  fault->object = where.x, fault->number = where.y, fault->is_row = where.z;
  fault->offset = offset, fault->size = size;
  vstore4(item, 0, fault->item);
  vstore4(global_size, 0, fault->global_size);
  vstore4(local_size, 0, fault->local_size);
}

CLTOUR_INLINE void cltour_report(private cltour_Item* item, uint4 what, cltour_Bounds bounds,
                                 long offset) {
  if (item->has_failed) return;
  item->has_failed = what.x < CLTOUR_SAME_VALUE;
  cltour_write_fault(item->log, item->launch, what,
                     (uint4)(bounds.object, bounds.number, bounds.is_row, 0), offset, bounds.size,
                     CLTOUR_XYZ(get_global_id, cltour_item_number()),
                     CLTOUR_XYZ(get_global_size, get_work_dim()), CLTOUR_XYZ(CLTOUR_GROUP_SIZE, 0));
}

// For a fault that is about no memory.
CLTOUR_INLINE void cltour_note(private cltour_Item* item, uint kind, uint site, uint other_site,
                               long value) {
  const cltour_Bounds none = {0};
  cltour_report(item, (uint4)(kind, site, other_site, 0), none, value);
}

// The last argument of every checked kernel.
typedef struct {
  cltour_Launch launch;
  cltour_Memory memory[CLTOUR_MOST_OBJECTS];
} cltour_Given;

#define CLTOUR_KERNEL_PARAMETERS                                                          \
  global cltour_Log *cltour_log, global uint *cltour_cells, local long16 *cltour_spare, \
      const cltour_Given cltour_given

#define CLTOUR_BEGIN_KERNEL                                                                     \
  uchar cltour_spare_private[CLTOUR_SPARE_PRIVATE_BYTES] __attribute__((aligned(128)));         \
  cltour_Bounds cltour_known[CLTOUR_MOST_OBJECTS];                                              \
  cltour_Item cltour_self = {cltour_log,                                                        \
                             (uint4)(cltour_given.launch.caller, cltour_given.launch.command,   \
                                     cltour_given.launch.ordinal, cltour_given.launch.uses_svm), \
                             (local uchar*)cltour_spare, cltour_spare_private, cltour_known};   \
  private cltour_Item* const cltour_item = &cltour_self;                                        \
  if (CLTOUR_RARELY(cltour_item_number() == 1)) ++cltour_log->launches;
