// Mistakes that lie between the host and a kernel, each with a right twin.
//   launches NAME wrong|right
#include <cstdlib>
#include <map>

#include "cltour/devices.hpp"

namespace {

constexpr std::size_t count = 1024;
constexpr const char* source = R"(
  #define ELEMENT(array) array[get_global_id(0)]
  typedef struct { char tag; float weight; short count; } Record;
  kernel void weigh(Record record, global float* to) { to[0] = record.weight; }
  kernel void copy(global float* from, global float* to) { ELEMENT(to) = ELEMENT(from); }
  kernel void mirror(global const float* from, global float* to) { ELEMENT(to) = from[255 - get_global_id(0)]; }
  kernel void look_up(constant float* table, global float* to) { to[0] = table[0]; }
  kernel void plane(int width, global float* to) { to[get_global_id(1) * width + get_global_id(0)] = 1; }
  kernel void scratch(local float* room, global float* to) { room[get_local_id(0)] = 1; }
  uint pixel(read_only image2d_t from, sampler_t how) { return read_imageui(from, how, (float2)1).x; }
  kernel void pick(read_only image2d_t from, global float* to, sampler_t how) { to[0] = pixel(from, how); })";

cl::Program built(cl::Program program) {
  program.build();
  return program;
}

struct Scene {
  bool right;
  cl::Device device = cltour::select_device();
  cl::Context context{device};
  cl::CommandQueue queue{context, device};
  cl::Program program = built(cl::Program(context, source));
  cl::Buffer to = filled(std::vector<float>(count));

  template <typename Number>
  cl::Buffer filled(std::vector<Number> numbers, cl_mem_flags flags = 0) {
    return {context, flags | CL_MEM_COPY_HOST_PTR, numbers.size() * sizeof(Number), numbers.data()};
  }
  template <typename Number>
  cl::Buffer ramp(double step) {
    std::vector<Number> numbers(count);
    for (std::size_t i = 0; i < count; ++i)
      numbers[i] = static_cast<Number>(static_cast<double>(i) * step);
    return filled(numbers);
  }
  template <typename Number>
  cl::Buffer hot_spot() {
    std::vector<Number> numbers(count);
    std::fill_n(&numbers[531], 5, 100);
    return filled(numbers);
  }
  cl::Kernel kernel(const char* name, const auto& first) {
    cl::Kernel made(program, name);
    made.setArg(1, to);
    clSetKernelArg(made(), 0, sizeof(std::array{first}), &first);
    return made;
  }
  void launch(const cl::Kernel& kernel, std::size_t items) {
    clEnqueueNDRangeKernel(queue(), kernel(), 1, nullptr, &items, nullptr, 0, nullptr, nullptr);
  }
};

const std::map<std::string, void (*)(Scene&)> cases = {
    {"packed_struct",
     [](Scene& t) {
       const std::array<char, 7> packed{};
       const std::array<char, 12> padded{};
       const cl::Kernel kernel = t.right ? t.kernel("weigh", padded) : t.kernel("weigh", packed);
       if (t.right) t.launch(kernel, 1);
     }},
    {"empty", [](Scene& t) { t.launch(t.kernel("plane", 1), t.right ? 1 : 0); }},
    {"large_constant",
     [](Scene& t) {
       const std::size_t limit = t.device.getInfo<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>();
       const cl::Buffer table = t.filled(std::vector<char>(t.right ? limit : limit + 4));
       t.launch(t.kernel("look_up", table()), 1);
     }},
    {"linear_filter",
     [](Scene& t) {
       std::array<cl_uint, 64> pixels{};
       const cl::Image2D image(t.context, CL_MEM_COPY_HOST_PTR, {CL_RGBA, CL_UNSIGNED_INT32}, 4, 4,
                               0, pixels.data());
       const cl::Sampler how(t.context, CL_FALSE, CL_ADDRESS_CLAMP,
                             t.right ? CL_FILTER_NEAREST : CL_FILTER_LINEAR);
       cl::Kernel kernel = t.kernel("pick", image());
       kernel.setArg(2, how);
       t.launch(kernel, 1);
     }},
    {"whole_doubles",
     [](Scene& t) {
       const cl::Buffer from = t.right ? t.ramp<float>(1) : t.ramp<double>(1);
       t.launch(t.kernel("copy", from()), count);
     }},
    {"sparse_doubles",
     [](Scene& t) {
       const cl::Buffer from = t.right ? t.hot_spot<float>() : t.hot_spot<double>();
       t.launch(t.kernel("copy", from()), count);
     }},
    {"fractional_doubles",
     [](Scene& t) {
       const cl::Buffer from = t.right ? t.ramp<float>(0.001) : t.ramp<double>(0.001);
       t.launch(t.kernel("copy", from()), 1);
     }},
    {"overlapping_part",
     [](Scene& t) {
       const cl_buffer_region region{t.right ? 1024U : 512U, 1024};
       const cl::Buffer part = t.to.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
       t.launch(t.kernel("mirror", part()), 256);
     }},
    {"offset_plane",
     [](Scene& t) {
       t.queue.enqueueNDRangeKernel(t.kernel("plane", 32), {0, t.right ? 28U : 29U}, {32, 4},
                                    {8, 2});
     }},
    {"small_local_argument",
     [](Scene& t) {
       cl::Kernel kernel(t.program, "scratch");
       kernel.setArg(1, t.to);
       kernel.setArg(0, cl::Local(t.right ? 32 : 8));
       t.queue.enqueueNDRangeKernel(kernel, cl::NullRange, 16, 8);
     }},
    {"ends_after_an_event",
     [](Scene& t) {
       const cl::CommandQueue loose(t.context, t.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
       cl::Event done;
       loose.enqueueNDRangeKernel(t.kernel("plane", 1), cl::NullRange, t.right ? count : count + 1,
                                  cl::NullRange, nullptr, &done);
       done.wait();
       std::_Exit(0);
     }},
    {"compiled_and_linked",
     [](Scene& t) {
       const cl::Program header(t.context, t.right ? "#define LAST 1023\n" : "#define LAST 1024\n");
       const cl::Program unit(
           t.context,
           "#include \"last.h\"\nkernel void last(int x, global int* to) { to[LAST] = x; }");
       const char* name = "last.h";
       clCompileProgram(unit(), 0, nullptr, "", 1, &header(), &name, nullptr, nullptr);
       t.program = cl::linkProgram({unit});
       t.launch(t.kernel("last", 1), 1);
     }},
    // A macro hides from a plain look at the text that `from` is only read.
    {"two_queues", [](Scene& t) {
       const cl::CommandQueue other(t.context, t.device);
       const cl::Buffer from = t.ramp<float>(1), first_output = t.to;
       t.launch(t.kernel("copy", from()), count);
       if (t.right) t.to = t.ramp<float>(1);
       other.enqueueNDRangeKernel(t.kernel("copy", from()), cl::NullRange, count);
       other.finish();
     }}};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  Scene scene{std::string(argv[2]) == "right"};
  cases.at(argv[1])(scene);
  scene.queue.finish();
}
