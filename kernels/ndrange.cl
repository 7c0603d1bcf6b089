// What one work-item is told about itself. The host has the same struct: all uint, so no padding.
typedef struct {
  uint global_id, global_size, offset;
  uint group_id, groups;
  uint local_id, local_size;
} Axis;

typedef struct {
  uint work_dim;
  uint padding;
  Axis axes[3];
} Item;

// `wanted` is the global size before it was rounded up to whole work-groups.
kernel void record(global Item* items, uint4 wanted) {
  const uint wanted_size[3] = {wanted.x, wanted.y, wanted.z};
  Item item;
  item.work_dim = get_work_dim();
  item.padding = false;

  size_t slot = 0;
  for (int d = 2; d >= 0; --d) {
    // Past the last dimension, ids are 0 and sizes are 1.
    item.axes[d].global_id = get_global_id(d);
    item.axes[d].global_size = get_global_size(d);
    item.axes[d].offset = get_global_offset(d);
    item.axes[d].group_id = get_group_id(d);
    item.axes[d].groups = get_num_groups(d);
    item.axes[d].local_id = get_local_id(d);
    item.axes[d].local_size = get_local_size(d);

    // Global ids start at the offset; the buffer starts at 0.
    const size_t position = get_global_id(d) - get_global_offset(d);
    if (position >= wanted_size[d]) item.padding = true;
    slot = slot * get_global_size(d) + position;
  }
  items[slot] = item;
}
