// For cltour-run: every item counts its work, and a few note each address and branch.
#if CLTOUR_COUNTS

CLTOUR_INLINE size_t cltour_place_in_rows(void) {
  size_t place = 0;
  for (int d = 2; d >= 0; --d)
    place = place * get_global_size(d) + get_global_id(d) - get_global_offset(d);
  return place;
}

CLTOUR_INLINE void cltour_begin_counts(private cltour_Item* item, global uint* cells) {
  global cltour_Tally* tally = item->tally = (global cltour_Tally*)cells;
  const size_t place = tally->goes_by_rows ? cltour_place_in_rows() : cltour_item_number() - 1;
  for (int bundle = CLTOUR_BUNDLES - 1; bundle >= 0; --bundle) {
    const size_t lane = place - tally->first_item[bundle];
    if (lane < tally->items[bundle]) item->sampled = 1 + bundle * CLTOUR_BUNDLE + lane;
  }
}

// Comes before each `return` of a kernel. OpenCL 1.2 has no atomics of 64 bits.
CLTOUR_INLINE void cltour_end_counts(private cltour_Item* item) {
  for (int i = 0; i < CLTOUR_SUMS; ++i) {
    volatile global uint* sum = item->tally->sum[cltour_group_number() % CLTOUR_SLOTS][i];
    const uint low = item->sum[i];
    const uint high = (item->sum[i] >> 32) + (low != 0 && atomic_add(sum, low) + low < low);
    if (high != 0) atomic_add(sum + 1, high);
  }
}

CLTOUR_APART void cltour_write_step(global cltour_Tally* tally, uint sampled, uint site,
                                    uint barriers, uint number, uint value) {
  if (sampled == 0) return;
  global cltour_Sample* sample =
      (global cltour_Sample*)(tally + 1) + (sampled - 1) * CLTOUR_SITES + site;
  const uint times = sample->times++;
  if (times >= CLTOUR_STEPS) return;
  sample->step[times].barriers = barriers;
  sample->step[times].number = number, sample->step[times].value = value;
}

CLTOUR_INLINE void cltour_sample(private cltour_Item* item, uint site, uint number, uint value) {
  if (CLTOUR_RARELY(item->sampled != 0))
    cltour_write_step(item->tally, item->sampled, site, item->local_barriers, number, value);
}

CLTOUR_INLINE void cltour_count_operations(private cltour_Item* item, uint site, uint count) {
  item->sum[CLTOUR_OPERATIONS] += count;
  cltour_sample(item, site, 0, 0);
}

// Goes around the condition of an `if`, a `?:`, a loop or a `switch`. Every item makes the call,
// since a test in the condition of a loop crashes PoCL 5's compiler.
CLTOUR_INLINE long cltour_count_branch(private cltour_Item* item, uint site, long way) {
  cltour_write_step(item->tally, item->sampled, site, item->local_barriers, 0, way);
  return way;
}

CLTOUR_INLINE void cltour_mark_pieces(cltour_Bounds bounds, size_t offset, uint size, uint use) {
  global uchar* marks = (global uchar*)bounds.cells + 2 * (offset >> bounds.shift);
#pragma unroll 1
  for (uint at = 0; at < size; at += 1 << bounds.shift, marks += 2) {
    if (use != CLTOUR_WRITE && !marks[0]) marks[0] = 1;
    if (use != CLTOUR_READ && use != CLTOUR_ATOMIC_READ && !marks[1]) marks[1] = 1;
  }
}

CLTOUR_INLINE void cltour_count_access(private cltour_Item* item, cltour_Bounds bounds,
                                       size_t address, cltour_Access access) {
  if (bounds.number == 0) return;  // Private memory, or a table in the source.
  const size_t offset = address - bounds.origin;
  cltour_sample(item, access.site, bounds.number, offset);
  const uint lanes = access.lanes ? access.lanes : 1;
  const uint size = access.lanes ? access.lane_size : access.size;
  for (uint lane = 0; bounds.space != CLTOUR_LOCAL && lanes >> lane; ++lane) {
    if (!(lanes >> lane & 1)) continue;
    item->sum[CLTOUR_GLOBAL_BYTES] += size;
    cltour_mark_pieces(bounds, offset + lane * size, size, access.use);
  }
}

// The whole group makes an asynchronous copy together, so one item counts it.
CLTOUR_INLINE void cltour_count_copy(private cltour_Item* item, cltour_Bounds bounds,
                                     size_t address, cltour_Access access, size_t count,
                                     size_t stride) {
  if (bounds.space != CLTOUR_GLOBAL || get_local_id(0) + get_local_id(1) + get_local_id(2) > 0)
    return;
  item->sum[CLTOUR_GLOBAL_BYTES] += count * access.size;
  for (size_t i = 0; i < count; ++i)
    cltour_mark_pieces(bounds, address - bounds.origin + i * stride * access.size, access.size,
                       access.use);
}

#else
#define cltour_begin_counts(item, cells)
#define cltour_count_access(item, bounds, address, access)
#define cltour_count_copy(item, bounds, address, access, count, stride)
#endif
