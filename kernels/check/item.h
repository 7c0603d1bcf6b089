// What a checked work-item knows, and how it reports a fault.
//
// cltour-instrument puts the files of this folder in front of the kernels that it has rewritten.
// It defines the CLTOUR_ sizes that they use and CLTOUR_COUNTS, and the host defines CLTOUR_RACES.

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
#define CLTOUR_XYZ(function) \
  { (uint) function(0), (uint)function(1), (uint)function(2) }

// An address space, as libclang numbers them.
enum { CLTOUR_GLOBAL = 1, CLTOUR_LOCAL, CLTOUR_CONSTANT, CLTOUR_PRIVATE, CLTOUR_GENERIC };

// Where a pointer may point. One of these travels beside each pointer of the program.
typedef struct {
  size_t begin, size;         // Of the object, or of the one row of it that is being indexed.
  size_t origin, whole_size;  // Of the whole object.
  uint object, number, space, is_row, is_shared;
  volatile global uint* cells;
  uint shift, cell;
} cltour_Bounds;

typedef struct {
  global cltour_Log* log;
  uint ordinal, uses_svm;
  // An access that is refused goes to one of these instead.
  local uchar* spare_local;
 private
  uchar* spare_private;
  // The kernel's arguments and local arrays, for a pointer whose bounds were lost.
 private
  cltour_Bounds* known;
  uint known_count;

  uint failures;  // What follows the first is mostly a consequence, and is not reported.
  bool was_given_nan;
  uint made_at;  // The site of its first NaN, or else of its first infinity.
  bool made_nan;
  uint local_barriers, global_barriers;
#if CLTOUR_COUNTS
  global cltour_Tally* tally;
  uint sampled;  // Its place among the sampled items, from 1; or 0.
  ulong sum[CLTOUR_SUMS];
#endif
} cltour_Item;

CLTOUR_INLINE size_t cltour_group_size(void) {
  return CLTOUR_GROUP_SIZE(0) * CLTOUR_GROUP_SIZE(1) * CLTOUR_GROUP_SIZE(2);
}

CLTOUR_INLINE size_t cltour_group_number(void) {
  return (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) +
         get_group_id(0);
}

CLTOUR_INLINE size_t cltour_item_number(void) {
  return 1 + cltour_group_number() * cltour_group_size() + get_local_id(0) +
         CLTOUR_GROUP_SIZE(0) * (get_local_id(1) + CLTOUR_GROUP_SIZE(1) * get_local_id(2));
}

// Every check calls this, so it takes few arguments, and calls nothing that a driver must inline.
CLTOUR_APART void cltour_write_fault(global cltour_Log* log, uint ordinal, uint check, ulong other,
                                     ulong where, long offset, ulong size, ulong item) {
  // Each site has a mark for each kind of fault: the latest launch that had it.
  volatile global uint* mark =
      (global uint*)((global uchar*)log + CLTOUR_SPARE_OFFSET + 2 * CLTOUR_SPARE_BYTES) + check;
  if (*mark == ordinal) return;
  const uint last_launch = atomic_xchg(mark, ordinal);
  const uint kind = check % CLTOUR_KINDS, site = check / CLTOUR_KINDS;
  if (last_launch != 0) {
    for (uint i = 0; last_launch != ordinal && i < CLTOUR_MOST_FAULTS; ++i) {
      if (log->fault[i].kind == kind && log->fault[i].site == site) ++log->fault[i].launches;
    }
    return;
  }

  const uint slot = atomic_inc(&log->faults);
  if (slot >= CLTOUR_MOST_FAULTS) return;
  global cltour_Fault* fault = &log->fault[slot];
  fault->kind = kind, fault->site = site, fault->ordinal = ordinal, fault->launches = 1;
  fault->other_site = other >> 32, fault->other_item = other;
  fault->number = where >> 32, fault->object = (uint)where >> 2;
  fault->is_shared = where >> 1 & 1, fault->is_row = where & 1;
  fault->item = item, fault->offset = offset, fault->size = size;
}

CLTOUR_INLINE void cltour_report(private cltour_Item* item, uint kind, uint site, uint other_site,
                                 uint other_item, cltour_Bounds bounds, long offset) {
  const bool has_failed = item->failures > 0;
  item->failures += kind < CLTOUR_SAME_VALUE;
  if (has_failed) return;
  cltour_write_fault(
      item->log, item->ordinal, site * CLTOUR_KINDS + kind, (ulong)other_site << 32 | other_item,
      (ulong)bounds.number << 32 | bounds.object << 2 | bounds.is_shared << 1 | bounds.is_row,
      offset, bounds.size, cltour_item_number());
}

// For a fault that is about no memory.
CLTOUR_INLINE void cltour_note(private cltour_Item* item, uint kind, uint site, long value) {
  const cltour_Bounds none = {0};
  cltour_report(item, kind, site, 0, 0, none, value);
}

// One item does this for all, which keeps the sizes out of every check.
CLTOUR_INLINE void cltour_begin_launch(global cltour_Log* log, cltour_Launch launch) {
#pragma unroll 1
  for (uint i = 0; i < CLTOUR_MOST_FAULTS; ++i) {
    if (log->launches > 0 && log->fault[i].ordinal == log->latest.ordinal)
      log->fault[i].shape = log->latest;
  }
  const cltour_Shape shape = {launch.caller,
                              launch.command,
                              launch.ordinal,
                              get_work_dim(),
                              CLTOUR_XYZ(get_global_size),
                              CLTOUR_XYZ(CLTOUR_GROUP_SIZE),
                              CLTOUR_XYZ(get_global_offset)};
  log->latest = shape;
  ++log->launches;
}

// The last argument of every checked kernel.
typedef struct {
  cltour_Launch launch;
  cltour_Memory memory[CLTOUR_MOST_OBJECTS];
} cltour_Given;

#define CLTOUR_KERNEL_PARAMETERS                                                        \
  global cltour_Log *cltour_log, global uint *cltour_cells, local long16 *cltour_spare, \
      const cltour_Given cltour_given

#define CLTOUR_BEGIN_KERNEL                                                             \
  uchar cltour_spare_private[CLTOUR_SPARE_PRIVATE_BYTES] __attribute__((aligned(128))); \
  cltour_Bounds cltour_known[CLTOUR_MOST_OBJECTS];                                      \
  cltour_Item cltour_self = {cltour_log,                                                \
                             cltour_given.launch.ordinal,                               \
                             cltour_given.launch.uses_svm,                              \
                             (local uchar*)cltour_spare,                                \
                             cltour_spare_private,                                      \
                             cltour_known};                                             \
 private                                                                                \
  cltour_Item* const cltour_item = &cltour_self;                                        \
  cltour_begin_counts(cltour_item, cltour_cells);                                       \
  if (CLTOUR_RARELY(cltour_item_number() == 1))                                         \
    cltour_begin_launch(cltour_log, cltour_given.launch);
