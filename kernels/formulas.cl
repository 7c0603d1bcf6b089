// Ways to compute that trade accuracy for speed, or for memory.

// The same a * b + c, in three ways.
kernel void multiply_add(float a, float b, float c, global float* results) {
  results[0] = a * b + c;     // The compiler may fuse these two, or not.
  results[1] = fma(a, b, c);  // Rounded once, on every device.
}

kernel void multiply_then_add(float a, float b, float c, global float* results) {
#pragma OPENCL FP_CONTRACT OFF
  results[2] = a * b + c;  // Rounded twice, on every device.
}

// One round gives the formula's value. With many, the arithmetic takes longer than the memory does.
#define KERNEL(name, formula)                                                    \
  kernel void name(global const float* in, global float* out, uint rounds) {     \
    float x = in[get_global_id(0)], sum = 0.0f;                                  \
    for (uint round = 0; round < rounds; ++round, x += 0x1p-12f) sum += formula; \
    out[get_global_id(0)] = sum;                                                 \
  }

KERNEL(float_tenth, x * 0.1f)
// 0.1 is a double, so x is widened, multiplied and added as a double, and narrowed again.
KERNEL(double_tenth, x * 0.1)
KERNEL(sine, sin(x))
KERNEL(native_sine, native_sin(x))
KERNEL(exponential, exp(x))
KERNEL(native_exponential, native_exp(x))

// Every device can keep numbers as halves, even one that cannot compute with them.
kernel void to_halves(global const float* in, global half* halves) {
  vstore_half(in[get_global_id(0)], get_global_id(0), halves);
}

kernel void from_halves(global const half* halves, global float* out) {
  out[get_global_id(0)] = vload_half(get_global_id(0), halves);
}

// WRONG, on purpose. A half is too coarse for a running total.
kernel void total_in_half(global const float* numbers, uint count, global half* total) {
  vstore_half(0.0f, 0, total);
  for (uint i = 0; i < count; ++i) vstore_half(vload_half(0, total) + numbers[i], 0, total);
}
