// Kernels for cltour-run, each with one habit.
typedef float real;
typedef struct {
  real x, y, z;
  uchar tag;
} Point;

kernel void add_one(global int* numbers) {
  numbers[get_global_id(0)] += 1;
}

kernel void kinds(global const double* in, global float3* out, Point point, short2 pair,
                  ulong large, local Point* spare, global float* absent) {
  const size_t i = get_global_id(0);
  spare[get_local_id(0)] = point;
  out[i] = (float3)(in[i], spare[get_local_id(0)].z + point.tag, pair.y);
  if (i == 0) printf("%lu %d\n", large, absent == 0);
}

kernel void members(global const Point* points, global real* out) {
  out[get_global_id(0)] = points[get_global_id(0)].x * 0.1;
}

kernel void gather(global const int* places, global const float* in, global float* out) {
  out[get_global_id(0)] = in[places[get_global_id(0)]] + in[0];
}

kernel void every_other(global const float* in, global float* sums) {
  local float part[64];
  const int me = get_local_id(0);
  part[me] = in[get_global_id(0)];
  for (int step = 1; step < 64; step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me % (2 * step) == 0) part[me] += part[me + step];
  }
  if (me == 0) sums[get_group_id(0)] = part[0];
}

// 4 + 8 + 7 + 1 operations in half of the items, which read 16 bytes each and write 4.
kernel void counted(global const float4* in, global float* out) {
  const size_t i = get_global_id(0);
  if (i % 2) return;
  const float4 v = fma(in[i] * (1.0f / 3), in[i], -in[i]);
  out[i] = sqrt(fabs(dot(v, v)));
}

kernel void invert(read_only image2d_t in, write_only image2d_t out, sampler_t sampler) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  const float4 pixel = read_imagef(in, sampler, at);
  write_imagef(out, at, (float4)(1 - pixel.xyz, pixel.w));
}

kernel void uneven(global float* out, int n) {
  const int i = get_global_id(0);
  if (i >= n) return;
  for (int turn = 0; turn < (i % 32 == 0 ? 500 : 20); ++turn) out[i]++;
  if (i % 2) out[i] = out[i] > 0.1;
}

kernel void add_up(global const float3* in, global float* out) {
  int i = 0;
  while (i < 3) printf("%.0f\n", *out += dot(in[i++], (float3)1));
}
