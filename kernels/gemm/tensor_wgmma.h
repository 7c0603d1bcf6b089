// The loop of tensor_cores.cl on compute capability 9.0. There, four warps multiply 64 rows by 128
// columns in one instruction, wgmma, which reads B straight from local memory. NVIDIA's OpenCL
// compiler refuses it, so it is written as a comment, which gemm/src/build.cpp then uncovers.
#define HIDDEN "//sm_90a "

#define EIGHT(x) \
  "+f"(x[0]), "+f"(x[1]), "+f"(x[2]), "+f"(x[3]), "+f"(x[4]), "+f"(x[5]), "+f"(x[6]), "+f"(x[7])
#define ALL(x)                                                                               \
  EIGHT(x[0]), EIGHT(x[1]), EIGHT(x[2]), EIGHT(x[3]), EIGHT(x[4]), EIGHT(x[5]), EIGHT(x[6]), \
      EIGHT(x[7])

INLINE void wgmma(float sums[8][8], uint4 a, local const uint4* b, uint adds) {
  // Where B starts, then how far it is to the next eight terms and to the next eight columns.
  const ulong layout = local_address(b) / 16 % 0x4000 | 8UL << 16 | 16UL << 32;
  __asm__ volatile(
      HIDDEN
      "{.reg .pred p; setp.ne.u32 p, %69, 0; "
      "wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 {"
      "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, "
      "%20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37, "
      "%38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, "
      "%56, %57, %58, %59, %60, %61, %62, %63}, {%64, %65, %66, %67}, %68, p, 1, 1, 0;}\n"
      : ALL(sums)
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "l"(layout), "r"(adds));
}

// The six products of product(), for eight patches side by side. They run in the background.
INLINE void start_products(float sums[8][8], Parts a, local const uint4* b) {
  __asm__ volatile(HIDDEN "wgmma.fence.sync.aligned;\n" : ALL(sums)::"memory");
  wgmma(sums, a.low, b, 0);
  wgmma(sums, a.high, b + 2 * PART_B, 1);
  wgmma(sums, a.middle, b + PART_B, 1);
  wgmma(sums, a.middle, b, 1);
  wgmma(sums, a.high, b + PART_B, 1);
  wgmma(sums, a.high, b, 1);
  __asm__ volatile(HIDDEN "wgmma.commit_group.sync.aligned;\n" ::: "memory");
}

// One item has a whole tile copied. Each stage has two counters, called mbarriers, in the place of
// barrier(): one for the bytes that have come, and one for the warps that are done with them.
typedef struct {
  uint4 b[STAGES][TILE_B];
  ulong filled[STAGES], used[STAGES];
} SplitTiles;

#define ON_COUNTER(instruction, counter, number) \
  __asm__ volatile(instruction ::"r"(local_address(counter)), "r"((uint)(number)) : "memory")

INLINE void await_round(local ulong* counters, uint round) {
  ON_COUNTER(
      "{.reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra again;}",
      counters + round % STAGES, round / STAGES % 2);
}

INLINE void fetch(local SplitTiles* tiles, global const uint4* b, uint round) {
  local ulong* filled = tiles->filled + round % STAGES;
  if (round >= STAGES) await_round(tiles->used, round - STAGES);
  ON_COUNTER("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;", filled, TILE_B * 16);
  __asm__ volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
      :
      : "r"(local_address(tiles->b[round % STAGES])), "l"(b + round * TILE_B), "r"(TILE_B * 16),
        "r"(local_address(filled))
      : "memory");
}

// As in tensor_mma.h. A warp has 16 rows and all 128 columns, so `left` is 0.
INLINE void add_rounds(Sums sums, global const float4* a, global const uint4* b, uint left,
                       uint rounds, local SplitTiles* tiles) {
  const uint item = get_local_id(0);
  float8 next = read_rows(a, 0, 0);
  if (item == 0) {
    for (uint stage = 0; stage < STAGES; ++stage) {
      ON_COUNTER("mbarrier.init.shared.b64 [%0], %1;", tiles->filled + stage, 1);
      ON_COUNTER("mbarrier.init.shared.b64 [%0], %1;", tiles->used + stage, WARPS);
    }
    __asm__ volatile("fence.proxy.async.shared::cta;" ::: "memory");  // Now the copies see them.
    for (uint round = 0; round < min(rounds, STAGES - 1U); ++round) fetch(tiles, b, round);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  float products[8][8] = {{0}};
#pragma unroll 1
  for (uint round = 0; round < rounds; ++round) {
    await_round(tiles->filled, round);
    start_products(products, split(next), tiles->b[round % STAGES]);
    next = read_rows(a, min(round + 1, rounds - 1), 0);
    if (item == 0 && round + STAGES - 1 < rounds) fetch(tiles, b, round + STAGES - 1);
    __asm__ volatile(HIDDEN "wgmma.wait_group.sync.aligned 0;\n" : ALL(products)::"memory");
    if (item % 32 == 0)
      ON_COUNTER("mbarrier.arrive.shared.b64 _, [%0], %1;", tiles->used + round % STAGES, 1);
#pragma unroll
    for (uint s = 0; s < PATCHES_X; ++s) {
      const float* p = products[s];
      sums[0][s] += (Patch)(p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7]);
    }
  }
}
