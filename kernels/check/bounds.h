// Bounds and alignment. An access `x` becomes `*(Type*)cltour_check(&x, bounds, ...)`, and the
// check returns spare memory instead if the access is wrong.

// Where there are generic pointers, one place must have one address, whatever pointer leads there.
#if CLTOUR_HAS_GENERIC
#define CLTOUR_ADDRESS_IN(space) const volatile __generic void*
#else
#define CLTOUR_ADDRESS_IN(space) const volatile space void*
#endif
#define CLTOUR_ADDRESS__global(pointer) (size_t)(CLTOUR_ADDRESS_IN(__global))(pointer)
#define CLTOUR_ADDRESS__local(pointer) (size_t)(CLTOUR_ADDRESS_IN(__local))(pointer)
#define CLTOUR_ADDRESS__private(pointer) (size_t)(CLTOUR_ADDRESS_IN(__private))(pointer)
#define CLTOUR_ADDRESS__generic(pointer) (size_t)(pointer)
#define CLTOUR_ADDRESS__constant(pointer) (size_t)(pointer)

CLTOUR_INLINE cltour_Bounds cltour_object(size_t address, size_t size, uint object, uint space) {
  const cltour_Bounds bounds = {address, size, address, size, object, 0, space};
  return bounds;
}

CLTOUR_INLINE cltour_Bounds cltour_nothing(void) {
  return cltour_object(0, 0, CLTOUR_NO_OBJECT, 0);
}

// For a pointer that has been kept in memory, or as an integer.
CLTOUR_INLINE cltour_Bounds cltour_lost(void) {
  return cltour_object(0, 0, CLTOUR_LOST_OBJECT, 0);
}

// For an argument of the kernel, or one of its local arrays.
CLTOUR_INLINE cltour_Bounds cltour_adopt(private cltour_Item* item, size_t address, uint object,
                                         uint space, cltour_Memory memory, cltour_Launch launch,
                                         global uint* cells) {
  cltour_Bounds bounds = cltour_object(address, memory.size, object, space);
  bounds.number = memory.number;
#if CLTOUR_RACES || CLTOUR_COUNTS
  bounds.is_shared = memory.is_shared;
  bounds.cells = cells + memory.first_cell, bounds.shift = memory.shift, bounds.cell = memory.cell;
  if (space == CLTOUR_LOCAL && bounds.cell) {
    // The last group always has cells, since that is where the data ends.
    const size_t group = cltour_group_number(), last_slot = launch.groups_with_cells - 1;
    const bool is_last = group + 1 == get_num_groups(0) * get_num_groups(1) * get_num_groups(2);
    bounds.cells += (is_last ? last_slot : group) * launch.cells_of_group;
    if (!is_last && group >= last_slot) bounds.cell = 0;
    if (!is_last && group == last_slot)
      cltour_note(item, CLTOUR_UNWATCHED_GROUP, 0, launch.groups_with_cells);
  }
#endif
  if (CLTOUR_LOSES_POINTERS) item->known[item->known_count++] = bounds;
  return bounds;
}
#define CLTOUR_ADOPT(address, object, space, index)                             \
  cltour_adopt(cltour_item, address, object, space, cltour_given.memory[index], \
               cltour_given.launch, cltour_cells)

// In tile[y][x], a column past the end is wrong even though it lands in the next row.
CLTOUR_INLINE cltour_Bounds cltour_row(cltour_Bounds bounds, size_t address, size_t size) {
  if (size <= bounds.size && address - bounds.begin <= bounds.size - size)
    bounds.begin = address, bounds.size = size, bounds.is_row = true;
  return bounds;
}
#define CLTOUR_ROW(Type, space, row_bounds, bounds, size, ...)                                  \
  CLTOUR_WITH_VALUE(Type*,                                                                      \
                    row_bounds = cltour_row(bounds, CLTOUR_ADDRESS##space(cltour_value), size), \
                    __VA_ARGS__)

CLTOUR_INLINE bool cltour_holds(cltour_Bounds bounds, size_t address, size_t size) {
  return address - bounds.begin < bounds.size - (bounds.size < size - 1 ? bounds.size : size - 1);
}

// The known object that holds the address, or else the nearest within `margin` bytes, or else -1.
CLTOUR_APART int cltour_look_up(const private cltour_Bounds* known, uint count, size_t address,
                                uint space, size_t margin) {
  int found = -1;
  for (uint i = 0; i < count; ++i) {
    if (space != CLTOUR_GENERIC && known[i].space != space) continue;
    if (address - known[i].begin < known[i].size) return i;
    const size_t before = known[i].begin - address,
                 after = address - known[i].begin - known[i].size;
    if (before < margin || after < margin) found = i, margin = before < after ? before : after;
  }
  return found;
}

// Whether the access may be made. It puts the bounds right if they were lost.
CLTOUR_INLINE bool cltour_allows(private cltour_Item* item, private cltour_Bounds* bounds,
                                 size_t address, size_t size, uint space, cltour_Access access) {
  if (CLTOUR_LOSES_POINTERS && bounds->object == CLTOUR_LOST_OBJECT) {
    // Private and constant arrays are not among the known.
    const bool knows_all = space == CLTOUR_LOCAL || (space == CLTOUR_GLOBAL && !item->uses_svm);
    const int found =
        cltour_look_up(item->known, item->known_count, address, space, knows_all ? 4096 : 0);
    if (found >= 0) *bounds = item->known[found];
    if (found < 0 && !knows_all) {
      cltour_note(item, CLTOUR_UNKNOWN_POINTER, access.site, 0);
      return true;
    }
  }
  const bool is_inside = cltour_holds(*bounds, address, size);
  if (!CLTOUR_RARELY(!is_inside | (address % access.alignment != 0))) return true;
  const uint kind = is_inside ? CLTOUR_MISALIGNED : CLTOUR_OUT_OF_BOUNDS;
  cltour_report(item, kind, access.site, 0, 0, *bounds, (ptrdiff_t)(address - bounds->begin));
  return false;
}

// Where a store went. What it stored is checked afterwards.
typedef struct {
  cltour_Bounds bounds;
  size_t address;
} cltour_Place;

// A read that is refused gives zeros. After very many it gives other bytes, or a search that has
// run off the end of an array would never stop.
#define CLTOUR_FILLED(space, spare)                             \
  ({                                                            \
    for (uint i = 0; i < access.size; ++i)                      \
      (spare)[i] = item->failures < 65536 ? 0 : item->failures; \
    (space void*)(spare);                                       \
  })
// Items share these, so what they write goes to a second half.
#define CLTOUR_HALF (access.use == CLTOUR_READ ? 0 : CLTOUR_SPARE_BYTES)
#define CLTOUR_SPARE__global \
  CLTOUR_FILLED(__global, (global uchar*)item->log + CLTOUR_SPARE_OFFSET + CLTOUR_HALF)
#define CLTOUR_SPARE__generic CLTOUR_SPARE__global
#define CLTOUR_SPARE__local CLTOUR_FILLED(__local, item->spare_local + CLTOUR_HALF)
#define CLTOUR_SPARE__private CLTOUR_FILLED(__private, item->spare_private)
#define CLTOUR_SPARE__constant (constant void*)cltour_spare_constant
constant uchar cltour_spare_constant[CLTOUR_SPARE_CONSTANT_BYTES]
    __attribute__((aligned(128))) = {0};

#define CLTOUR_DEFINE_CHECK(space, space_number)                                           \
  CLTOUR_INLINE space void* cltour_check##space(                                           \
      private cltour_Item* item, const volatile space void* pointer, cltour_Bounds bounds, \
      cltour_Access access, private cltour_Place* place) {                                 \
    const size_t address = CLTOUR_ADDRESS##space(pointer);                                 \
    space void* used = (space void*)pointer;                                               \
    if (cltour_allows(item, &bounds, address, access.size, space_number, access)) {        \
      cltour_count_access(item, bounds, address, access);                                  \
      if (place) place->bounds = bounds, place->address = address;                         \
      if (!place || access.use != CLTOUR_WRITE)                                            \
        cltour_find_race(item, bounds, address, access, 0);                                \
    } else {                                                                               \
      used = CLTOUR_SPARE##space;                                                          \
    }                                                                                      \
    if (access.use != CLTOUR_WRITE)                                                        \
      item->was_given_nan |= cltour_has_nan##space(used, access.floats, access.doubles);   \
    return used;                                                                           \
  }
CLTOUR_DEFINE_CHECK(__private, CLTOUR_PRIVATE)
CLTOUR_DEFINE_CHECK(__global, CLTOUR_GLOBAL)
CLTOUR_DEFINE_CHECK(__local, CLTOUR_LOCAL)
CLTOUR_DEFINE_CHECK(__constant, CLTOUR_CONSTANT)
#if CLTOUR_HAS_GENERIC
CLTOUR_DEFINE_CHECK(__generic, CLTOUR_GENERIC)
#endif

CLTOUR_INLINE void cltour_stored(private cltour_Item* item, cltour_Place place,
                                 cltour_Access access, const private void* value, ulong floats,
                                 ulong doubles) {
  if (place.bounds.space != CLTOUR_GLOBAL && place.bounds.space != CLTOUR_LOCAL) return;
  if (access.use == CLTOUR_WRITE)
    cltour_find_race(item, place.bounds, place.address, access, value);
  cltour_check_nan(item, cltour_has_nan__private(value, floats, doubles), access.site, place.bounds,
                   place.address - place.bounds.begin);
}

// For a whole assignment, whose check fills in cltour_place.
#define CLTOUR_STORE(Type, floats, doubles, access, ...)                                        \
  ({                                                                                            \
    cltour_Place cltour_place = {cltour_nothing()};                                             \
    CLTOUR_WITH_VALUE(                                                                          \
        Type, cltour_stored(cltour_item, cltour_place, access, &cltour_value, floats, doubles), \
        __VA_ARGS__);                                                                           \
  })

// Likewise for a call of vstore, whose first argument is assigned to cltour_value.
#define CLTOUR_VSTORE(Type, floats, doubles, access, ...)                             \
  ({                                                                                  \
    cltour_Place cltour_place = {cltour_nothing()};                                   \
    Type cltour_value;                                                                \
    __VA_ARGS__;                                                                      \
    cltour_stored(cltour_item, cltour_place, access, &cltour_value, floats, doubles); \
  })

// For one side of an asynchronous copy, of `count` elements that are `stride` elements apart.
CLTOUR_INLINE bool cltour_allows_copy(private cltour_Item* item, size_t address,
                                      cltour_Bounds bounds, uint space, cltour_Access access,
                                      size_t count, size_t stride) {
  const size_t last = address + (count - 1) * stride * access.size;
  if (count == 0) return true;
  if (!cltour_allows(item, &bounds, address, access.size, space, access) ||
      !cltour_allows(item, &bounds, last, access.size, space, access))
    return false;
  cltour_count_copy(item, bounds, address, access, count, stride);
  return true;
}

// `to` and `from` are assigned to cltour_side_1 and cltour_side_2, at which `is_allowed` looks.
#define CLTOUR_CHECKED_async_work_group_copy(is_allowed, to, from, count, event) \
  to, from, cltour_count = count;                                                \
  async_work_group_copy(cltour_side_1, cltour_side_2, is_allowed ? cltour_count : 0, event)
#define CLTOUR_CHECKED_async_work_group_strided_copy(is_allowed, to, from, count, stride, event) \
  to, from, cltour_count = count, cltour_stride = stride;                                        \
  async_work_group_strided_copy(cltour_side_1, cltour_side_2, is_allowed ? cltour_count : 0,     \
                                cltour_stride, event)
