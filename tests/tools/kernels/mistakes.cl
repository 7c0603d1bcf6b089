// Each kernel has one mistake, and its comment gives the report: the kind, then the object, if any.
// With -D RIGHT, each is right.
#ifdef RIGHT
#define OR(wrong, right) right
#else
#define OR(wrong, right) wrong
#endif
#define KERNEL(name) kernel void name(global const float* in, global float* out, int n)
#define ITEM ((int)get_global_id(0))
#define ME ((int)get_local_id(0))

typedef struct {
  float weight, history[3];
} Sample;

typedef struct {
  global const float* data;
} View;

constant int weights[3] = {1, 2, 1};

global float* at(global float* row, int column) {
  return row + column;
}

float pair_sum(global const float values[], int first) {
  return values[first] + values[first + 1];  // through_a_helper: bounds in
}

KERNEL(unguarded) {
  if (OR(true, ITEM < n)) out[ITEM] = in[ITEM] + out[ITEM];  // unguarded: bounds in
}

KERNEL(through_a_helper) {
  if (ITEM < OR(n, n - 1)) out[ITEM] = pair_sum(in, ITEM);
}

KERNEL(through_a_result) {
  if (ITEM < n) *at(out, ITEM + OR(1, 0)) = 0;  // through_a_result: bounds out
}

KERNEL(through_a_choice) {
  global const float* p = ITEM % 2 ? out : in;
  if (ITEM == 0) out[0] = *(p - OR(1, 0));  // through_a_choice: bounds in
}

KERNEL(through_a_struct) {
  const View view = {in};
  if (ITEM == 0) out[0] = view.data[n - OR(0, 1)];  // through_a_struct: bounds in
}

KERNEL(into_the_other_buffer) {
  const long apart = ((long)out - (long)in) / 4;
  if (ITEM == 0) out[1] = in[OR(apart, 0)];  // into_the_other_buffer: bounds in
}

KERNEL(walking) {
  global float* p = out + n - 3;
  for (int i = 0; ITEM == 0 && i < OR(4, 3); ++i) *p++ = 0;  // walking: bounds out
}

KERNEL(endless_search) {
  int i = 0;
  while (ITEM == 0 && OR(true, i < n) && in[i] < 9) ++i;  // endless_search: bounds in
  if (ITEM == 0) out[0] = i;
}

KERNEL(null_pointer) {
  global float* p = 0;
  if (n > OR(1 << 30, 0)) p = out;
  if (ITEM == 0) *p = 1;  // null_pointer: bounds
}

KERNEL(member) {
  global Sample* samples = (global Sample*)out;
  if (ITEM < n / 4 + OR(1, 0)) samples[ITEM].history[1] = 0;  // member: bounds out
}

KERNEL(array_in_a_struct) {
  global Sample* samples = (global Sample*)out;
  if (ITEM < 9) samples[ITEM].history[ITEM % OR(4, 3)] = 0;  // array_in_a_struct: bounds out
}

KERNEL(row_of_a_tile) {
  local float tile[9][8];
  tile[ME / 8][ME % 8 + OR(1, 0)] = ME;  // row_of_a_tile: bounds tile
}

KERNEL(private_array) {
  float few[4] = {1, 2, 3, 4};
  if (ITEM < n) out[ITEM] = few[ME % OR(5, 4)];  // private_array: bounds few
}

KERNEL(constant_table) {
  if (ITEM < n) out[ITEM] = weights[ME % OR(4, 3)];  // constant_table: bounds weights
}

KERNEL(vector_store) {
  if (ITEM * 8 + OR(0, 7) < n) vstore8((float8)1, ITEM, out);  // vector_store: bounds out
}

KERNEL(atomic_bin) {
  if (ME == 0) atomic_inc((global int*)out + n - OR(0, 1));  // atomic_bin: bounds out
}

KERNEL(copy_too_long) {
  local float tile[64];
  event_t done = async_work_group_copy(tile, in, OR(65, 64), 0);  // copy_too_long: bounds tile
  wait_group_events(1, &done);
  if (ITEM < n) out[ITEM] = OR(0, tile[ME]);
}

KERNEL(odd_pairs) {
  if (ITEM == 0) *(global float2*)(out + OR(1, 2)) = 0;  // odd_pairs: misaligned out
}

KERNEL(no_barrier) {
  local float first[64], second[64];
  first[ME] = second[ME] = ME;
  OR(, barrier(CLK_LOCAL_MEM_FENCE));
  if (ITEM < n) out[ITEM] = first[63 - ME] + second[ME / 2];  // no_barrier: kernel-race
}

KERNEL(no_second_barrier) {
  local float tile[64];
  float sum = 0;
  for (int round = 0; round < 2; ++round) {
    tile[ME] = round + ME;  // no_second_barrier: kernel-race tile
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += tile[0];
    OR(, barrier(CLK_LOCAL_MEM_FENCE));
  }
  if (ITEM < n) out[ITEM] = sum;
}

KERNEL(counter_not_waited_for) {
  local int count;
  if (ME == 0) count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&count);
  OR(, barrier(CLK_LOCAL_MEM_FENCE));
  if (ITEM < n) out[ITEM] = count;  // counter_not_waited_for: kernel-race count
}

KERNEL(bins_cleared_too_late) {
  local int bins[16];
  if (ME < 16) bins[ME] = 0;  // bins_cleared_too_late: kernel-race bins
  OR(, barrier(CLK_LOCAL_MEM_FENCE));
  atomic_inc(&bins[ME % 16]);
}

KERNEL(sum_cleared_in_the_kernel) {
  if (OR(ITEM == 0, false)) out[0] = 0;  // sum_cleared_in_the_kernel: kernel-race out
  atomic_add((global int*)out, 1);
}

KERNEL(last_item_reads_the_count) {
  local int count;
  if (ME == 0) count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&count);
  OR(, barrier(CLK_LOCAL_MEM_FENCE));
  if (ME == 63) out[get_group_id(0)] = count;  // last_item_reads_the_count: kernel-race count
}

KERNEL(local_fence_for_global) {
  if (ITEM < 64) out[ME] = ME;
  barrier(OR(CLK_LOCAL_MEM_FENCE, CLK_GLOBAL_MEM_FENCE));
  if (ITEM < 64) out[64 + ME] = out[63 - ME];  // local_fence_for_global: kernel-race out
}

KERNEL(shift_in_place) {
  if (ITEM + 1 < n) out[ITEM] += OR(out, in)[ITEM + 1];  // shift_in_place: kernel-race out
}

KERNEL(local_id_for_global) {
  if (ITEM < n) out[OR(ME, ITEM)] = ITEM;  // local_id_for_global: kernel-race out
}

KERNEL(one_flag_for_all) {
  if (OR(ITEM < n, ITEM == 0)) out[0] = 1;  // one_flag_for_all: kernel-race out (warning)
}

KERNEL(zero_by_zero) {
  if (ITEM >= n) return;
  const float ratio = in[ITEM] / OR(in[ITEM], 3);  // zero_by_zero: nan out (warning)
  out[ITEM] = ratio + 1;
}

KERNEL(no_softening) {
  if (ITEM >= n) return;
  const float pull = rsqrt(in[ITEM] * in[ITEM] + OR(0, 1));  // no_softening: nan out (warning)
  out[ITEM] = in[ITEM] * pull;
}

KERNEL(overflow) {
  if (ITEM >= n) return;
  const float huge = in[ITEM] * OR(3e38f, 3);
  out[ITEM] = huge * 2 - huge * 3;  // overflow: nan out (warning)
}

KERNEL(nan_in_a_struct) {
  Sample sample = {0};
  sample.history[2] = sqrt(OR(in[0], 2.0f));  // nan_in_a_struct: nan out (warning)
  if (ITEM == 0) *(global Sample*)out = sample;
}

KERNEL(wide_factor) {
  if (ITEM == 0)
    out[0] = mad24((uint2)(1, n * OR(200, 100)), 2u, 1u).y;  // wide_factor: portability (warning)
}
