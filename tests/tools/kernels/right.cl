// Right kernels, in the ways of writing that a rewriter or a check could stumble over.
#define KERNEL(name) kernel void name(global const float* in, global float* out, int n)
#define ITEM ((int)get_global_id(0))
#define ME ((int)get_local_id(0))
#define ROUNDS 4

typedef struct __attribute__((packed)) {
  char tag;
  float value;
  char rest[3];
} Packed;

typedef union {
  uint bits;
  float value;
} Either;

constant float table[2][2] = {{1.0f / 3, 2}, {3, 4}};

float nothing(void);
inline float twice(const float* value) {
  return 2 * *value;
}
void advance(global const float** pointer) {
  ++*pointer;
}
float4 widen(float x) {
  return (float4)(x, x / 2, -x, 1);
}
float nothing(void) {
  return 0;
}

KERNEL(called) {
  if (ITEM < n) out[ITEM] = in[ITEM] * table[0][ME % 2] + nothing();
}

KERNEL(calls_a_kernel) {
  called(in, out, n - 1);
}

KERNEL(pointers) {
  if (ITEM + 3 >= n) return;
  global const float *a = in + ITEM, *b = &a[2], *spare = 0, *moved = a;
  spare = a, a = b, b = spare;
  b = b + (int)(b[0] * 0);
  advance(&moved);
  float own[3] = {*a, *b++, *moved};
  float* last = own + 3;
  out[ITEM] = twice(last - 1) + 1 [own] + *b + sizeof in[n] + ((global const float*)(size_t)a)[0];
}

KERNEL(components) {
  local float4 quads[16];
  if (ME % 4 == 0) quads[ME / 4].x = ME;
  if (ME % 4 == 1) quads[ME / 4].s1 = ME;
  if (ME % 4 == 2) quads[ME / 4].hi.lo = ME;
  if (ME % 4 == 3) (quads + ME / 4)->w = ME;
  barrier(CLK_LOCAL_MEM_FENCE);
  const float4 splat = (float4)quads[15 - ME / 4].y + widen(ME).wzyx;
  if (ITEM < n) out[ITEM] = splat.x + splat.odd.y + widen(1).y;
}

KERNEL(bytes_and_triples) {
  if (ITEM < 64) ((global uchar*)out)[ITEM] = ITEM;
  if (ITEM >= 64 && ITEM < n / 3) vstore3(vload3(ITEM, in).zyx, ITEM, out);
  if (ITEM < 8) vstore_half(in[ITEM], 32 + ITEM, (global half*)out);
}

KERNEL(packed_members) {
  global Packed* records = (global Packed*)out;
  if (ITEM < n / 2) records[ITEM].value = in[ITEM], (records + ITEM)->rest[ME % 3] = 1;
}

KERNEL(unnamed_types) {
  local struct {
    struct {
      float x, y;
    } place;
  } bodies[64];
  union {
    float4 whole;
    float parts[4];
  } both = {(float4)(1, 2, 3, 4)};
  bodies[ME].place.x = bodies[ME].place.y = both.parts[ME % 4];
  int barriers = 0;
  barrier(barriers++ ? 0 : CLK_LOCAL_MEM_FENCE);
  __typeof__((0, bodies[0].place)) other = bodies[63 - ME].place;
  barrier(CLK_LOCAL_MEM_FENCE);
  bodies[ME].place = other;
  if (ITEM < n) out[ITEM] = bodies[ME].place.x + barriers;
}

KERNEL(flat_tile) {
  local float tile[8][8];
  tile[0][ME] = ME;
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = (&tile[1][0])[ME % 50];
#pragma unroll ROUNDS
  for (int i = 0; i < ROUNDS; ++i) sum += tile[i][ME % 8];
  if (ITEM < n) out[ITEM] = sum;
}

KERNEL(copies) {
  local float tile[64];
  const int first = get_group_id(0) * 64, count = min(64, n - first);
  event_t done = async_work_group_strided_copy(tile, in, 64, 3, 0);
  wait_group_events(1, &done);
  done = async_work_group_copy(out + first, tile, count, 0);
  wait_group_events(1, &done);
}

KERNEL(looks_before_an_atomic) {
  global int* most = (global int*)out + 5;
  if (ITEM > *most) atomic_max(most, ITEM);
}

KERNEL(nans_that_are_meant) {
  if (ITEM >= n) return;
  const Either marker = {0x7FC00000};
  const float discarded = sqrt(in[ITEM]);
  float whole;
  out[ITEM] = isnan(discarded) ? 0 : discarded + fract(in[ITEM], &whole);
  if (ME == 1) out[ITEM] = NAN;
  if (ME == 2) out[ITEM] = marker.value;
  if (ME == 3) out[ITEM] = as_float(as_uint(as_float(n) + 0) | 0x7FC00000);
  if (ME < 4) out[ITEM] = out[ITEM] + 1;
}

KERNEL(pragma_first) {
#pragma OPENCL FP_CONTRACT OFF
  switch (ME % 3) {
    case 1 + 1:
      if (ITEM < n) out[ITEM] += in[ITEM] * 0.1f;
      break;
    default:
      if (ITEM < n) out[ITEM] /= 3;
  }
}
