// An exercise for lesson 16_images.
//
// Goal: stretch or shrink the picture `in` to `width` by `height`, in grey. Each element of `out`,
// which is row-major, is the mean of red, green and blue, from 0 to 1.
//
// The two pictures cover the same area. An output pixel takes the colour under its own centre,
// blended linearly from the four nearest pixels of `in`. Past the border, the nearest pixel inside
// repeats. A sampler can do all of that for you. The format is CL_RGBA and CL_UNORM_INT8.
//
// Launch: 2-D, width by height, rounded up to whole groups of 8x8.
//
// Keep the signature. Check your answer with: cltour-exercise check resize

kernel void resize(read_only image2d_t in, global float* out, uint width, uint height) {
  // Your code goes here.
}
