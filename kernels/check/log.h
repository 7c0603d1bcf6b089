// What the host tells a checked kernel, and what the kernel reports back. Both sides compile this.
#ifndef CLTOUR_LOG_H
#define CLTOUR_LOG_H

typedef unsigned int cltour_u32;
typedef unsigned long cltour_u64;

// One of the kernel's buffers or local arrays. To find races, each piece of it has a cell, which
// says who used that piece last. It ends in no padding, which rusticl would not count.
typedef struct {
  cltour_u64 size;        // In bytes. For a sampler, 1 if its filter is linear.
  cltour_u64 first_cell;  // In words. The groups' cells come first, each with all its local memory.
  cltour_u32 number;      // As in "buffer 2".
  unsigned char shift;    // A piece has 1 << shift bytes.
  unsigned char cell;     // The words of a cell, or 0 if races are not looked for.
  unsigned short is_shared;  // Another argument has the same memory.
} cltour_Memory;

// Memory that the kernel never reads needs only the first part of a cell.
enum { CLTOUR_WRITER_WORDS = 3, CLTOUR_CELL_WORDS = 7 };

typedef struct {
  cltour_u32 caller;    // The journal's ID for the host's line.
  cltour_u32 command;   // Its number among the process's commands.
  cltour_u32 ordinal;   // Its number among this kernel's launches, from 1.
  cltour_u32 uses_svm;  // Then a pointer may rightly lead outside every argument.
  // Each group needs cells of its own for local memory, and there may not be room for all.
  cltour_u64 groups_with_cells, cells_of_group;
} cltour_Launch;

enum {
  CLTOUR_OUT_OF_BOUNDS,
  CLTOUR_MISALIGNED,
  CLTOUR_RACE,
  // From here on, an item carries on reporting.
  CLTOUR_SAME_VALUE,
  CLTOUR_NAN,
  CLTOUR_NOT_PORTABLE,
  // These say what could not be checked.
  CLTOUR_UNKNOWN_POINTER,
  CLTOUR_UNWATCHED_GROUP,
  CLTOUR_TOO_MANY_BARRIERS,
  CLTOUR_KINDS
};

// Variables are numbered from 2.
enum { CLTOUR_NO_OBJECT, CLTOUR_LOST_OBJECT };

// What a launch's first item notes about it.
typedef struct {
  cltour_u32 caller, command, ordinal, dimensions;
  cltour_u32 global_size[3], local_size[3], global_offset[3];
} cltour_Shape;

// The first time that one check failed. A site is a place in the source that has a check.
typedef struct {
  cltour_u32 kind, site, ordinal, launches;
  cltour_u32 object, number, is_row, is_shared;
  cltour_u32 other_site, other_item;  // Of a race; or the site that made a NaN (1) or infinity (0).
  cltour_Shape shape;                 // It is filled in by the next launch, if there is one.
  cltour_u64 item, size;              // Items are numbered group by group, from 1.
  long offset;                        // In bytes; or the number that was too large.
} cltour_Fault;

enum { CLTOUR_MOST_FAULTS = 30 };

// The host reads this back after each launch, and never clears it.
typedef struct {
  cltour_u32 launches, faults;
  cltour_Shape latest;
  cltour_Fault fault[CLTOUR_MOST_FAULTS];
} cltour_Log;

// In the log's buffer come the log, then spare bytes from here on, then the marks.
enum { CLTOUR_SPARE_OFFSET = 4096 };

// A larger group may need a twin that is built with fewer registers.
enum { CLTOUR_LARGE_GROUP = 256 };

#endif
