// The global id takes the place of a loop's counter. The launch has whole groups, so up to 63 items
// lie past the end. They must neither write nor read: both would be outside the buffers.

kernel void vector_add(global const float* a, global const float* b, global float* c, uint n) {
  const size_t i = get_global_id(0);
  if (i >= n) return;
  c[i] = a[i] + b[i];
}
