// Lesson 16: a picture goes to the device once, passes through several kernels, and comes back.
#include "lesson.hpp"

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "cltour/program.hpp"

// Here and below, a type in a comment is a copy from lesson.hpp.
// struct Pipeline { cl::Context context; cl::CommandQueue queue; cl::Program program;
//     cl::Sampler sampler; cl::Buffer weights; };

Pipeline make_pipeline(const cl::Device& device, const std::string& file) {
  // Images are optional, so ask first.
  if (device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_FALSE) {
    throw cltour::Error(cltour::Failure::unsupported,
                        cltour::device_name(device) + " has no images (CL_DEVICE_IMAGE_SUPPORT)");
  }
  const cl::Context context(device);

  // Coordinates count whole pixels, and one outside the image gives the nearest pixel inside.
  const cl::Sampler sampler(context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST);

  // An ordinary buffer of five weights, a bell curve. The kernel's parameter makes it `constant`.
  std::array weights = blur_weights;
  const cl::Buffer device_weights(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof(weights),
                                  weights.data());
  return {context, cl::CommandQueue(context, device), cltour::build_program(context, file), sampler,
          device_weights};
}

// using Pixel = std::array<cl_ushort, 4>;

// Four channels of 16 bits, like our Pixel. UNORM means that a kernel sees 0 to 65535 as 0.0
// to 1.0.
cl::Image2D upload(const Pipeline& pipeline, const Pixel* pixels, std::size_t width,
                   std::size_t height, std::size_t row_pitch) {
  const cl::ImageFormat format(CL_RGBA, CL_UNORM_INT16);
  cl::Image2D image(pipeline.context, CL_MEM_READ_ONLY, format, width, height);

  // The origin and the region count pixels, in three dimensions. The pitch counts bytes.
  pipeline.queue.enqueueWriteImage(image, CL_TRUE, {0, 0, 0}, {width, height, 1}, row_pitch, 0,
                                   pixels);
  return image;
}

// A kernel may read an image or write it, but not both. So each launch gets a new one to write.
static cl::Image2D launch(const Pipeline& pipeline, cl::Kernel& kernel, const cl::Image2D& in,
                          cl_channel_type type) {
  const std::size_t width = in.getImageInfo<CL_IMAGE_WIDTH>();
  const std::size_t height = in.getImageInfo<CL_IMAGE_HEIGHT>();
  cl::Image2D out(pipeline.context, CL_MEM_READ_WRITE, cl::ImageFormat(CL_RGBA, type), width,
                  height);
  const cl_float4 poison = {{0.9F, 0.1F, 0.7F, 0.6F}};  // A skipped pixel stays this odd pink.
  pipeline.queue.enqueueFillImage(out, poison, {0, 0, 0}, {width, height, 1});

  // The driver chooses the groups. Rounded sizes leave it a good choice, which a prime would not.
  cltour::set_args(kernel, in, out, pipeline.sampler);
  const cl::NDRange global((width + 15) / 16 * 16, (height + 15) / 16 * 16);
  pipeline.queue.enqueueNDRangeKernel(kernel, cl::NullRange, global);
  return out;
}

// enum class Filter { copy, blur, edges };

// What one launch writes, the next reads, and nothing visits the host in between. Those images hold
// floats, so that only the result is rounded to 16 bits. The kernels need not know.
std::vector<cl::Image2D> enqueue_filter(const Pipeline& pipeline, Filter filter,
                                        const cl::Image2D& source) {
  if (filter == Filter::copy) {
    cl::Kernel copy = cltour::make_kernel(pipeline.program, "copy");
    return {launch(pipeline, copy, source, CL_UNORM_INT16)};
  }

  cl::Kernel blur = cltour::make_kernel(pipeline.program, "blur");
  blur.setArg(3, pipeline.weights);
  blur.setArg(4, cl_int{blur_weights.size() / 2});
  blur.setArg(5, cl_int2{{1, 0}});
  const cl::Image2D across = launch(pipeline, blur, source, CL_FLOAT);
  blur.setArg(5, cl_int2{{0, 1}});
  if (filter == Filter::blur) return {across, launch(pipeline, blur, across, CL_UNORM_INT16)};

  const cl::Image2D blurred = launch(pipeline, blur, across, CL_FLOAT);
  cl::Kernel edges = cltour::make_kernel(pipeline.program, "edges");
  return {across, blurred, launch(pipeline, edges, blurred, CL_UNORM_INT16)};
}

// struct Picture { std::size_t width, height; std::vector<Pixel> pixels; };

Picture download(const Pipeline& pipeline, const cl::Image2D& image) {
  const std::size_t width = image.getImageInfo<CL_IMAGE_WIDTH>();
  const std::size_t height = image.getImageInfo<CL_IMAGE_HEIGHT>();
  Picture picture{width, height, std::vector<Pixel>(width * height)};
  // A pitch of 0 says that our rows have no gaps between them.
  pipeline.queue.enqueueReadImage(image, CL_TRUE, {0, 0, 0}, {width, height, 1}, 0, 0,
                                  picture.pixels.data());
  return picture;
}
