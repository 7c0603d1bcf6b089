// Races: each piece of memory has a cell, which holds its last writer and its last two visitors.
// A visitor reads, or uses an atomic: many of one kind may come at once.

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
  uint item, stamp;
} cltour_Visit;

typedef struct {
  uint writer, writer_site;
  // A stamp with a hash of the value in place of the site. It is exchanged in one step, so that
  // items which run in lock step see each other's.
  uint write;
  cltour_Visit visitors[2];
} cltour_Cell;

// The access that is being made.
typedef struct {
  uint item, stamp;
  uint first_of_group, group_size;
} cltour_Now;

// If the item is 0, there is none.
typedef struct {
  uint kind, item, site;
} cltour_Race;

// Nothing orders two groups. Within one, a barrier does.
CLTOUR_INLINE bool cltour_is_unordered(cltour_Now now, uint item, uint stamp) {
  if (item == 0 || item == now.item) return false;
  if (item - now.first_of_group >= now.group_size) return true;
  return stamp != 0 && CLTOUR_BARRIERS_OF(stamp) == CLTOUR_BARRIERS_OF(now.stamp) &&
         CLTOUR_BARRIERS_OF(stamp) != CLTOUR_MOST_BARRIERS;
}

CLTOUR_INLINE bool cltour_conflict(uint one, uint other) {
  const uint lower = min(one, other), higher = max(one, other);
  return lower == CLTOUR_READ ? higher != CLTOUR_READ && higher != CLTOUR_ATOMIC
                              : lower < CLTOUR_COUNT;
}

// On a GPU the other's site may not have been stored yet. It is then most likely this one.
CLTOUR_INLINE cltour_Race cltour_race_with(cltour_Now now, uint item, uint stamp, uint site) {
  const bool races = cltour_is_unordered(now, item, stamp) &&
                     cltour_conflict(CLTOUR_USE_OF(now.stamp), CLTOUR_USE_OF(stamp));
  const cltour_Race race = {CLTOUR_RACE, races ? item : 0, site ? site : CLTOUR_SITE_OF(now.stamp)};
  return race;
}

CLTOUR_INLINE cltour_Race cltour_race_with_visitors(volatile global cltour_Cell* cell,
                                                    cltour_Now now) {
  cltour_Race race = {0};
  for (int i = 0; i < 2 && !race.item; ++i) {
    const uint item = cell->visitors[i].item, stamp = cell->visitors[i].stamp;
    race = cltour_race_with(now, item, stamp ? stamp : now.stamp, CLTOUR_SITE_OF(stamp));
  }
  return race;
}

CLTOUR_INLINE cltour_Race cltour_mark_visit(volatile global cltour_Cell* cell, cltour_Now now) {
  const cltour_Race with_visitor = cltour_race_with_visitors(cell, now);
  const uint stamp = cell->visitors[0].stamp, visitor = cell->visitors[0].item;
  if (visitor != now.item || stamp != now.stamp) {
    const uint last = atomic_xchg(&cell->visitors[0].item, now.item);
    const uint last_stamp = last == visitor ? stamp : now.stamp;  // Else it has only just come.
    if (cltour_is_unordered(now, last, last_stamp))
      cell->visitors[1].stamp = last_stamp, cell->visitors[1].item = last;
    cell->visitors[0].stamp = now.stamp;
  }
  const uint writer = cell->writer, write = cell->write;
  const cltour_Race with_writer =
      cltour_race_with(now, write ? writer : 0, write, cell->writer_site);
  return with_writer.item ? with_writer : with_visitor;
}

CLTOUR_INLINE cltour_Race cltour_mark_write(volatile global cltour_Cell* cell, bool has_visitors,
                                            cltour_Now now, uint hash) {
  const uint write = CLTOUR_STAMP(hash, CLTOUR_USE_OF(now.stamp), CLTOUR_BARRIERS_OF(now.stamp));
  const uint last_write = atomic_xchg(&cell->write, write);
  const uint writer = atomic_xchg(&cell->writer, now.item);
  // If there is a writer but no write, it has overtaken this item between those two lines.
  const uint other_write = last_write ? last_write : write;
  cltour_Race race = cltour_race_with(now, writer, other_write, cell->writer_site);
  cell->writer_site = CLTOUR_SITE_OF(now.stamp);
  if (CLTOUR_USE_OF(write) == CLTOUR_WRITE && (write ^ other_write) <= CLTOUR_MOST_BARRIERS)
    race.kind = CLTOUR_SAME_VALUE;
  if (!has_visitors || (race.item && race.kind == CLTOUR_RACE)) return race;
  const cltour_Race with_visitor = cltour_race_with_visitors(cell, now);
  return with_visitor.item ? with_visitor : race;
}

// Marks each piece of the lanes that are used. `value` is what a plain store has stored, if it is
// known.
CLTOUR_APART cltour_Race cltour_mark(volatile global uint* cells, uint cell_words, uint shift,
                                     uint lanes, uint lane_size, cltour_Now now, bool has_value,
                                     const private uchar* value) {
  cltour_Race worst = {0};
  for (uint lane = 0; lanes >> lane; ++lane) {
    for (uint at = 0; (lanes >> lane & 1) && at < lane_size; at += 1 << shift) {
      volatile global cltour_Cell* cell =
          (volatile global cltour_Cell*)(cells + ((lane * lane_size + at) >> shift) * cell_words);
      uint hash = 0;
      for (uint i = 0; has_value && i < 1 << shift; ++i) hash = (hash + *value++) * 0x9E3779B1u;
      const uint use = CLTOUR_USE_OF(now.stamp);
      const cltour_Race race =
          use == CLTOUR_WRITE || use == CLTOUR_UPDATE
              ? cltour_mark_write(cell, cell_words == CLTOUR_CELL_WORDS, now, hash >> 17)
              : cltour_mark_visit(cell, now);
      if (race.item && (!worst.item || race.kind == CLTOUR_RACE)) worst = race;
    }
  }
  return worst;
}

CLTOUR_INLINE void cltour_find_race(private cltour_Item* item, cltour_Bounds bounds, size_t address,
                                    cltour_Access access, const private void* value) {
#if CLTOUR_RACES
  if (!bounds.cell || item->failures || access.use == CLTOUR_ATOMIC_READ) return;
  const uint barriers = bounds.space == CLTOUR_LOCAL ? item->local_barriers : item->global_barriers;
  const cltour_Now now = {cltour_item_number(), CLTOUR_STAMP(access.site, access.use, barriers),
                          1 + cltour_group_number() * cltour_group_size(), cltour_group_size()};
  // rusticl crashes on a read through a null pointer, even one that is never reached.
  const cltour_Race race =
      cltour_mark(bounds.cells + ((address - bounds.origin) >> bounds.shift) * bounds.cell,
                  bounds.cell, bounds.shift, access.lanes, access.lane_size, now, value != 0,
                  value ? (const private uchar*)value : (const private uchar*)&now);
  bounds.size = bounds.whole_size, bounds.is_row = false;
  if (CLTOUR_RARELY(race.item != 0))
    cltour_report(item, race.kind, access.site, race.site, race.item, bounds,
                  address - bounds.origin);
#endif
}

// Comes before each barrier. One orders only the memory that its fence names.
CLTOUR_INLINE uint cltour_fence(private cltour_Item* item, uint flags) {
#if CLTOUR_RACES || CLTOUR_COUNTS
  if (flags & CLK_LOCAL_MEM_FENCE)
    item->local_barriers = min(item->local_barriers + 1, CLTOUR_MOST_BARRIERS);
  if (flags & CLK_GLOBAL_MEM_FENCE)
    item->global_barriers = min(item->global_barriers + 1, CLTOUR_MOST_BARRIERS);
  if (CLTOUR_RARELY(max(item->local_barriers, item->global_barriers) == CLTOUR_MOST_BARRIERS))
    cltour_note(item, CLTOUR_TOO_MANY_BARRIERS, 0, CLTOUR_MOST_BARRIERS);
#endif
  return flags;
}
