// What a counting kernel reports to cltour-run. Both sides compile this.
#ifndef CLTOUR_TALLY_H
#define CLTOUR_TALLY_H

// A GPU runs items in bundles. A few bundles are sampled, for their first steps at each site.
// The first of them lie inside the launch, and the last two at edges.
enum { CLTOUR_BUNDLE = 32, CLTOUR_INNER_BUNDLES = 5, CLTOUR_BUNDLES = 7, CLTOUR_STEPS = 16 };

typedef struct {
  cltour_u32 barriers;  // That the item had passed.
  cltour_u32 number;    // Of the buffer or local array, from 1; or 0 for a branch.
  cltour_u32 value;     // The offset in bytes, or the way that the branch went.
} cltour_Step;

// What one sampled item did at one site.
typedef struct {
  cltour_u32 times;
  cltour_Step step[CLTOUR_STEPS];
} cltour_Sample;

enum { CLTOUR_OPERATIONS, CLTOUR_GLOBAL_BYTES, CLTOUR_SUMS };

// The groups share out their sums among so many, so that they seldom wait for one another.
enum { CLTOUR_SLOTS = 256 };

// The start of the buffer. Then come the samples, item by item, and then for each piece of each
// buffer a byte that says it was read and a byte that says it was written.
typedef struct {
  cltour_u64 first_item[CLTOUR_BUNDLES];  // From 0, group by group; or else row by row.
  cltour_u32 items[CLTOUR_BUNDLES];
  cltour_u32 goes_by_rows;
  cltour_u32 sum[CLTOUR_SLOTS][CLTOUR_SUMS][2];  // The low half, and the high half.
} cltour_Tally;

#endif
