// Races: each piece of memory has a cell, which holds its last writer and its last two readers.

enum {
  CLTOUR_READ,
  CLTOUR_WRITE,   // A plain store, whose value is known.
  CLTOUR_UPDATE,  // Such as +=.
  CLTOUR_COUNT,   // An atomic that adds or subtracts.
  // Any other atomic. Right programs take a plain look at such a value, and then try the atomic.
  CLTOUR_ATOMIC,
  CLTOUR_ATOMIC_READ  // It is not remembered.
};

// One access of the source. All of it is constant, so the compiler keeps only what applies.
typedef struct {
  uint site, use, size, alignment;
  uint lane_size, lanes;  // Only these lanes are used: a vector's components, or one for all.
  ulong floats, doubles;  // A bit for each 4-byte word at which a float or a double starts.
} cltour_Access;

// An access is remembered as its item, and a stamp: the site, the use and the barriers passed.
#define CLTOUR_MOST_BARRIERS 0x3FFFu
#define CLTOUR_STAMP(site, use, barriers) ((site) << 17 | (use) << 14 | (barriers))
#define CLTOUR_SITE_OF(stamp) ((stamp) >> 17)
#define CLTOUR_USE_OF(stamp) ((stamp) >> 14 & 7)
#define CLTOUR_BARRIERS_OF(stamp) (CLTOUR_MOST_BARRIERS & (stamp))

typedef struct {
  uint writer, writer_stamp, value;
  uint reader, reader_stamp, other_reader, other_reader_stamp;
} cltour_Cell;

// `me` is this item's number, its stamp, the number of its group's first item, and the group's
// size. Nothing orders two groups. Within one, a barrier does.
CLTOUR_INLINE bool cltour_is_unordered(uint4 me, uint other, uint stamp) {
  if (other == 0 || other == me.x) return false;
  if (other - me.z >= me.w) return true;
  return stamp != 0 && CLTOUR_BARRIERS_OF(stamp) == CLTOUR_BARRIERS_OF(me.y) &&
         CLTOUR_BARRIERS_OF(stamp) != CLTOUR_MOST_BARRIERS;
}

CLTOUR_INLINE bool cltour_conflict(uint one, uint other) {
  const uint lower = min(one, other), higher = max(one, other);
  return lower == CLTOUR_READ ? higher != CLTOUR_READ && higher != CLTOUR_ATOMIC
                              : lower < CLTOUR_COUNT;
}

// A stamp is stored just after its item, so on a GPU it may be missing yet. This access, in another
// item, is then the best guess.
CLTOUR_INLINE uint3 cltour_race_with(uint4 me, uint other, uint stamp) {
  const uint known = stamp ? stamp : me.y;
  const bool races = cltour_is_unordered(me, other, stamp) &&
                     cltour_conflict(CLTOUR_USE_OF(me.y), CLTOUR_USE_OF(known));
  return (uint3)(CLTOUR_RACE, CLTOUR_SITE_OF(known), races ? other : 0);
}

// These return the kind of fault, the other site, and the other item, which is 0 if all is well.
CLTOUR_INLINE uint3 cltour_mark_read(volatile global cltour_Cell* cell, uint4 me) {
  const uint stamp = cell->reader_stamp, reader = cell->reader;
  if (reader != me.x || stamp != me.y) {
    const uint last = atomic_xchg(&cell->reader, me.x);
    if (cltour_is_unordered(me, last, last == reader ? stamp : me.y))
      cell->other_reader_stamp = last == reader ? stamp : me.y, cell->other_reader = last;
    cell->reader_stamp = me.y;
  }
  const uint writer = cell->writer;
  return cltour_race_with(me, writer, cell->writer_stamp);
}

CLTOUR_INLINE uint3 cltour_mark_write(volatile global cltour_Cell* cell, bool has_readers, uint4 me,
                                      uint hash) {
  // The value goes first, with the barriers passed, so that one from before a barrier is known.
  const uint value = hash << 15 | 1 << 14 | CLTOUR_BARRIERS_OF(me.y);
  const uint last_value = atomic_xchg(&cell->value, value);
  const uint writer = atomic_xchg(&cell->writer, me.x);
  const uint stamp = cell->writer_stamp;
  cell->writer_stamp = me.y;
  uint3 race = cltour_race_with(me, writer, stamp);
  const bool differs = last_value != 0 && last_value >> 15 != value >> 15 &&
                       cltour_is_unordered(me, writer, last_value);
  if (CLTOUR_USE_OF(me.y) == CLTOUR_WRITE && !differs &&
      (stamp == 0 || CLTOUR_USE_OF(stamp) == CLTOUR_WRITE))
    race.x = CLTOUR_SAME_VALUE;
  if (!has_readers || (race.z && race.x == CLTOUR_RACE)) return race;

  const uint reader = cell->reader, other_reader = cell->other_reader;
  const uint3 first = cltour_race_with(me, reader, cell->reader_stamp);
  const uint3 second = cltour_race_with(me, other_reader, cell->other_reader_stamp);
  return first.z ? first : second.z ? second : race;
}

// `shape` is the words of a cell, the shift of a piece, the bytes of a lane, and the lanes. `value`
// is what a plain store has stored.
CLTOUR_APART uint3 cltour_mark(volatile global uint* cells, uint4 shape, uint4 me,
                               const private uchar* value) {
  uint3 worst = 0;
  for (uint lane = 0; shape.w >> lane; ++lane) {
    for (uint at = 0; (shape.w >> lane & 1) && at < shape.z; at += 1 << shape.y) {
      volatile global cltour_Cell* cell =
          (volatile global cltour_Cell*)(cells + ((lane * shape.z + at) >> shape.y) * shape.x);
      uint hash = 0;
      for (uint i = 0; value && i < 1 << shape.y; ++i) hash = (hash + *value++) * 0x9E3779B1u;
      const uint3 race =
          CLTOUR_USE_OF(me.y) == CLTOUR_READ
              ? cltour_mark_read(cell, me)
              : cltour_mark_write(cell, shape.x == CLTOUR_CELL_WORDS, me, hash >> 15);
      if (race.z && (!worst.z || race.x == CLTOUR_RACE)) worst = race;
    }
  }
  return worst;
}

CLTOUR_INLINE void cltour_find_race(private cltour_Item* item, cltour_Bounds bounds, size_t address,
                                    cltour_Access access, const private void* value) {
#if CLTOUR_RACES
  if (!bounds.cell || item->has_failed || access.use == CLTOUR_ATOMIC_READ) return;
  const uint barriers = bounds.space == CLTOUR_LOCAL ? item->local_barriers : item->global_barriers;
  const uint4 me =
      (uint4)((uint)cltour_item_number(), CLTOUR_STAMP(access.site, access.use, barriers),
              (uint)(1 + cltour_group_number() * cltour_group_size()), (uint)cltour_group_size());
  uint3 race = cltour_mark(bounds.cells + ((address - bounds.origin) >> bounds.shift) * bounds.cell,
                           (uint4)(bounds.cell, bounds.shift, access.lane_size, access.lanes), me,
                           (const private uchar*)value);
  if (CLTOUR_RARELY(race.z != 0))
    cltour_report(item, race.x, access.site, race.y, race.z, bounds, address - bounds.begin);
#endif
}

// Comes before each barrier. One orders only the memory that its fence names.
CLTOUR_INLINE void cltour_fence(private cltour_Item* item, uint flags) {
#if CLTOUR_RACES
  if (flags & CLK_LOCAL_MEM_FENCE)
    item->local_barriers = min(item->local_barriers + 1, CLTOUR_MOST_BARRIERS);
  if (flags & CLK_GLOBAL_MEM_FENCE)
    item->global_barriers = min(item->global_barriers + 1, CLTOUR_MOST_BARRIERS);
  if (CLTOUR_RARELY(max(item->local_barriers, item->global_barriers) == CLTOUR_MOST_BARRIERS))
    cltour_note(item, CLTOUR_TOO_MANY_BARRIERS, 0, CLTOUR_MOST_BARRIERS);
#endif
}
