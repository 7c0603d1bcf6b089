// The kernels of the gallery of mistakes. All but one are right: the mistakes are the host's.

kernel void twice(global const float* in, global float* out) {
  const size_t i = get_global_id(0);
#ifdef WATCH
  if (i == WATCH) printf("item %u: in = %f\n", (uint)i, in[i]);
#endif
  out[i] = 2 * in[i];
}

kernel void accumulate(global const float* in, global float* total) {
  total[get_global_id(0)] += in[get_global_id(0)];
}

kernel void times(global const float* in, global float* out, int factor) {
  out[get_global_id(0)] = factor * in[get_global_id(0)];
}

kernel void twice_2d(global const float* in, global float* out, uint rows, uint cols) {
  const size_t col = get_global_id(0), row = get_global_id(1);
  if (row < rows && col < cols) out[row * cols + col] = 2 * in[row * cols + col];
}

// A float3 takes the room of a float4, so this is 32 bytes, with the mass at byte 16.
typedef struct {
  float3 position;
  float mass;
} Particle;

kernel void masses(global const Particle* particles, global float* out) {
  out[get_global_id(0)] = particles[get_global_id(0)].mass;
}

// Doubles `count` elements, from the launch's offset on.
kernel void twice_from_offset(global const float* in, global float* out, uint count) {
  const size_t i = get_global_id(0);
#ifdef FIXED
  if (i - get_global_offset(0) >= count) return;
#else
  if (i >= count) return;
#endif
  out[i] = 2 * in[i];
}

// Twice again, slowly: doubling and halving change nothing.
kernel void twice_slowly(global const float* in, global float* out, uint rounds, float two) {
  float value = in[get_global_id(0)];
  for (uint i = 0; i < rounds; ++i) value = value * two * 0.5f;
  out[get_global_id(0)] = two * value;
}
