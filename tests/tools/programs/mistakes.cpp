// Ordinary mistakes, each with a right twin. Like a beginner's program, they check no status.
//   mistakes NAME wrong|right
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <thread>

#include "cltour/devices.hpp"

namespace {

constexpr std::size_t count = 600, bytes = count * sizeof(float);
constexpr const char* source = R"(
  kernel void shift(global const float* from, global float* to, float step, int count) {
    if (get_global_id(0) < count) to[get_global_id(0)] = from[get_global_id(0)] + step;
  }
  kernel void poke(global float* data) { *data = 1; }
  kernel void mirror(read_only image2d_t from, write_only image2d_t to, sampler_t how) {
    write_imagef(to, (int2)(0, 0), read_imagef(from, how, (int2)(1, 1)));
  }
  __attribute__((reqd_work_group_size(4, 1, 1)))
  kernel void in_fours(local int* scratch) { scratch[get_local_id(0)] = 0; })";

cl::Program built(cl::Program program) {
  program.build();
  return program;
}

struct Scene {
  bool right;
  cl::Device device = cltour::select_device();
  cl::Context context{device};
  cl::CommandQueue queue{context, device};
  cl::CommandQueue other{context, device};
  cl::Program program = built(cl::Program(context, source));
  cl::Kernel shift{program, "shift"};
  std::vector<float> host = std::vector<float>(count, 1);
  cl::Buffer from = filled(CL_MEM_READ_ONLY);
  cl::Buffer to = filled(CL_MEM_READ_WRITE);

  cl::Buffer filled(cl_mem_flags flags) {
    return {context, flags | CL_MEM_COPY_HOST_PTR, bytes, host.data()};
  }
  cl::Image2D image() {
    return {context, CL_MEM_COPY_HOST_PTR, {CL_RGBA, CL_FLOAT}, 4, 4, 0, host.data()};
  }
  // The sub-buffer keeps the buffer alive, so using it after its release harms no device.
  static cl::Buffer part_of(cl::Buffer whole) {
    const cl_buffer_region region{0, 16};
    return whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  }

  template <typename Value>
  void set(cl_uint index, Value value) {
    clSetKernelArg(shift(), index, sizeof(std::array<Value, 1>), &value);
  }
  void launch(const cl::Kernel& kernel, std::size_t global, std::size_t local,
              cl_event* event = nullptr) {
    clEnqueueNDRangeKernel(queue(), kernel(), 1, nullptr, &global, &local, 0, nullptr, event);
    queue.finish();
  }
  void run() { launch(shift, count, 4); }
  void mirror(const cl::Image2D& in, const cl::Image2D& out) {
    cl::Kernel kernel(program, "mirror");
    const cl::Sampler sampler(context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST);
    kernel.setArg(0, in);
    kernel.setArg(1, out);
    kernel.setArg(2, sampler);
    launch(kernel, 1, 1);
  }

  cl::Event start_write(const void* data, std::size_t size = bytes) {
    cl::Event event;
    queue.enqueueWriteBuffer(to, CL_FALSE, 0, size, data, nullptr, &event);
    queue.flush();
    return event;
  }
  cl::Event start_read(void* data) {
    cl::Event event;
    queue.enqueueReadBuffer(to, CL_FALSE, 0, bytes, data, nullptr, &event);
    queue.flush();
    return event;
  }
  void read(const cl::Buffer& buffer, std::size_t offset, std::size_t size) {
    clEnqueueReadBuffer(queue(), buffer(), CL_TRUE, offset, size, host.data(), 0, nullptr, nullptr);
  }
};

void poll(const cl::Event& event) {
  while (event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() != CL_COMPLETE)
    std::this_thread::yield();
}

std::atomic<bool> was_called_back;
void await_callback() {
  while (!was_called_back) std::this_thread::yield();
}

// Ends at once in the wrong twin, before the driver can do harm with freed memory.
void free_during(Scene& t, cl::Event (*start)(Scene&, void*)) {
  std::vector<float> brief(count);
  const cl::Event event = start(t, brief.data());
  if (t.right) event.wait();
  brief = std::vector<float>();
  if (!t.right) std::_Exit(0);
}

using Cases = std::map<std::string, void (*)(Scene&)>;

const Cases failures = {
    {"indivisible", [](Scene& t) { t.launch(t.shift, t.right ? 608 : count, 16); }},
    {"group_too_large", [](Scene& t) { t.launch(t.shift, 1 << 16, t.right ? 4 : 1 << 16); }},
    {"required_group",
     [](Scene& t) {
       cl::Kernel kernel(t.program, "in_fours");
       kernel.setArg(0, cl::Local(32));
       t.launch(kernel, 8, t.right ? 4 : 8);
     }},
    {"argument_size", [](Scene& t) { t.right ? t.set(3, cl_int{5}) : t.set(3, cl_long{5}); }},
    {"argument_index", [](Scene& t) { t.set(t.right ? 3 : 4, 5); }},
    {"local_with_value",
     [](Scene& t) {
       const cl::Kernel kernel(t.program, "in_fours");
       clSetKernelArg(kernel(), 0, 16, t.right ? nullptr : t.host.data());
     }},
    {"arguments_unset",
     [](Scene& t) {
       if (!t.right) t.shift = cl::Kernel(t.program, "shift");
       t.set(0, t.from());
       t.set(3, 5);
       t.run();
     }},
    {"past_the_end", [](Scene& t) { t.read(t.to, 8, t.right ? bytes - 8 : bytes); }},
    {"null_buffer", [](Scene& t) { t.read(t.right ? t.to : cl::Buffer(), 0, bytes); }},
    {"copy_overlap",
     [](Scene& t) {
       clEnqueueCopyBuffer(t.queue(), t.to(), t.to(), 0, t.right ? 64 : 60, 64, 0, nullptr,
                           nullptr);
     }},
    {"pixels_outside",
     [](Scene& t) {
       const std::array<std::size_t, 3> origin{}, size{t.right ? 4U : 64U, 4, 1};
       std::vector<float> pixels(1024);
       clEnqueueReadImage(t.queue(), t.image()(), CL_TRUE, origin.data(), size.data(), 0, 0,
                          pixels.data(), 0, nullptr, nullptr);
     }},
    {"host_pointer_unasked",
     [](Scene& t) {
       const cl_mem_flags flags = t.right ? CL_MEM_COPY_HOST_PTR : CL_MEM_READ_ONLY;
       t.to = cl::Buffer(clCreateBuffer(t.context(), flags, bytes, t.host.data(), nullptr));
     }},
    {"empty_buffer",
     [](Scene& t) {
       t.to = cl::Buffer(clCreateBuffer(t.context(), 0, t.right, nullptr, nullptr));
     }},
    {"wait_list_absent",
     [](Scene& t) {
       clEnqueueReadBuffer(t.queue(), t.to(), CL_TRUE, 0, 4, t.host.data(), !t.right, nullptr,
                           nullptr);
     }},
    {"syntax_error",
     [](Scene& t) {
       const cl::Program program(t.context, std::string("kernel void k(global int* p) {\n  *p = ") +
                                                (t.right ? "1" : "undeclared") + ";\n}");
       clBuildProgram(program(), 0, nullptr, nullptr, nullptr, nullptr);
     }},
    {"kernel_name",
     [](Scene& t) {
       t.shift = cl::Kernel(clCreateKernel(t.program(), t.right ? "shift" : "Shift #1", nullptr));
     }},
    {"no_profiling",
     [](Scene& t) {
       if (t.right) t.queue = cl::CommandQueue(t.context, t.device, CL_QUEUE_PROFILING_ENABLE);
       const cl::Event event = t.start_read(t.host.data());
       event.wait();
       cl_ulong time = 0;
       clGetEventProfilingInfo(event(), CL_PROFILING_COMMAND_END, sizeof time, &time, nullptr);
     }},
    {"call_without_a_hook", [](Scene& t) { clRetainDevice(t.right ? t.device() : nullptr); }},
    {"short_answer", [](Scene& t) {
       // Looking for what is absent fails too, in both twins, and is no mistake.
       std::array<char, 1024> text{};
       cl_uint found = 0;
       const cl::Platform platform(t.device.getInfo<CL_DEVICE_PLATFORM>());
       clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ACCELERATOR, 0, nullptr, &found);
       clGetDeviceInfo(t.device(), 0x7FFF, text.size(), text.data(), nullptr);
       clGetDeviceInfo(t.device(), CL_DEVICE_NAME, t.right ? text.size() : 2, text.data(), nullptr);
     }}};

const Cases lifetimes = {
    {"argument_released",
     [](Scene& t) {
       const cl::Buffer part = Scene::part_of(t.from);
       if (!t.right) t.from = cl::Buffer();
       t.run();
     }},
    {"argument_freed",
     [](Scene& t) {
       t.from = cl::Buffer();
       t.from = t.filled(0);  // Most likely at the same address.
       if (t.right) t.set(0, t.from());
       t.run();
     }},
    {"used_after_release",
     [](Scene& t) {
       const cl::Buffer part = Scene::part_of(t.to);
       cl_mem handle = t.to();
       t.to = cl::Buffer();
       // A query is a proper way to get at it again.
       if (t.right) t.to = cl::Buffer(part.getInfo<CL_MEM_ASSOCIATED_MEMOBJECT>()(), true);
       clEnqueueReadBuffer(t.queue(), handle, CL_TRUE, 0, 4, t.host.data(), 0, nullptr, nullptr);
     }},
    {"released_twice",
     [](Scene& t) {
       cl_event event = clCreateUserEvent(t.context(), nullptr);
       if (t.right) clRetainEvent(event);
       clReleaseEvent(event);
       clReleaseEvent(event);
     }},
    {"events_pile_up",
     [](Scene& t) {
       for (int i = 0; i < 100; ++i) {
         cl_event event = nullptr;
         t.launch(t.shift, 4, 4, &event);
         if (t.right) clReleaseEvent(event);
       }
     }},
    {"buffers_pile_up", [](Scene& t) {
       for (int i = 0; i < (t.right ? 5 : 50); ++i)
         clCreateBuffer(t.context(), 0, 1000, nullptr, nullptr);
     }}};

const Cases host_memory = {
    {"changed_early",
     [](Scene& t) {
       const cl::Event event = t.start_write(t.host.data());
       if (t.right) event.wait();
       t.host[count / 3] = 2;
     }},
    {"changed_after_many",
     [](Scene& t) {
       std::vector<char> large(8 << 20);
       t.to = cl::Buffer(t.context, 0, large.size());
       for (int i = 0; i < 12; ++i) {
         const cl::Event event = t.start_write(large.data(), large.size());
         if (i == 11 && !t.right) large[12345] = 1;
         event.wait();
       }
     }},
    {"changed_before_read_back",
     [](Scene& t) {
       t.start_write(t.host.data());
       if (!t.right) t.host[0] = 2;
       t.queue.enqueueFillBuffer(t.to, 7.0F, 0, bytes);
       t.start_read(t.host.data());
       t.start_write(t.host.data());  // Its data changes after the call, but not by the host.
     }},
    {"changed_in_rectangle",
     [](Scene& t) {
       t.queue.enqueueWriteBufferRect(t.to, CL_FALSE, {0, 0, 0}, {0, 0, 0}, {8, 4, 1}, 0, 0, 16, 0,
                                      t.host.data());
       t.host[t.right ? 6 : 5] = 2;  // Between two rows, or in the second.
     }},
    {"changed_without_polling",
     [](Scene& t) {
       const cl::Event event = t.start_write(t.host.data());
       if (t.right) poll(event);
       t.host[0] = 2;
     }},
    {"changed_without_callback",
     [](Scene& t) {
       cl::Event event = t.start_write(t.host.data());
       if (t.right) {
         event.setCallback(CL_COMPLETE, [](cl_event, cl_int, void*) { was_called_back = true; });
         await_callback();
       }
       t.host[0] = 2;
     }},
    {"write_freed",
     [](Scene& t) { free_during(t, [](Scene& s, void* data) { return s.start_write(data); }); }},
    {"read_freed",
     [](Scene& t) { free_during(t, [](Scene& s, void* data) { return s.start_read(data); }); }},
    {"read_not_waited_for",
     [](Scene& t) {
       t.start_read(t.host.data());
       if (t.right) t.read(t.from, 0, 4);  // In order, a later blocking call waits for it too.
       std::exit(0);
     }},
    {"reused_without_polling",
     [](Scene& t) {
       const cl::Event event = t.start_write(t.host.data());
       if (t.right) poll(event);
       t.other.enqueueReadBuffer(t.from, CL_TRUE, 0, bytes, t.host.data());
     }},
    {"reused_without_destructor", [](Scene& t) {
       cl::Buffer over(t.context, CL_MEM_USE_HOST_PTR, bytes, t.host.data());
       if (t.right) over.setDestructorCallback([](cl_mem, void*) { was_called_back = true; });
       t.queue.enqueueFillBuffer(over, 7.0F, 0, bytes);
       t.queue.flush();
       over = cl::Buffer();
       if (t.right) await_callback();
       t.other.enqueueReadBuffer(t.from, CL_TRUE, 0, bytes, t.host.data());
     }}};

const Cases arguments = {
    {"array_for_buffer", [](Scene& t) { t.right ? t.set(0, t.to()) : t.set(0, t.host.data()); }},
    {"handle_for_address",
     [](Scene& t) {
       clSetKernelArg(t.shift(), 0, sizeof(cl_mem), t.right ? &t.to() : static_cast<void*>(t.to()));
     }},
    {"image_for_buffer", [](Scene& t) { t.set(0, t.right ? t.to() : t.image()()); }},
    {"image_in_and_out",
     [](Scene& t) {
       const cl::Image2D image = t.image();
       t.mirror(image, t.right ? t.image() : image);
     }},
    {"integer_for_real",
     [](Scene& t) {
       t.set(2, -7);  // It is no mistake until the kernel is launched with it.
       if (t.right) t.set(2, -7.0F);
       t.run();
     }},
    {"real_for_integer",
     [](Scene& t) {
       t.shift = cl::Kernel(t.program, "shift");
       t.set(0, t.from());
       t.set(1, t.to());
       t.set(2, 0);
       t.right ? t.set(3, 1 << 30) : t.set(3, 600.0F);
       t.launch(t.shift, 4, 4);
     }},
    {"reads_write_only",
     [](Scene& t) {
       t.from = t.filled(t.right ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY);
       t.set(0, t.from());
       t.run();
       t.queue.enqueueNDRangeKernel(t.shift, cl::NullRange, 4);  // Still only one report.
     }},
    {"writes_read_only",
     [](Scene& t) {
       t.to = t.filled(t.right ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY);
       t.set(1, t.to());
       t.run();
     }},
    {"flag_hides_race",
     [](Scene& t) {
       cl::Kernel poke(t.program, "poke");
       poke.setArg(0, t.right ? t.to : t.from);
       t.queue.enqueueNDRangeKernel(poke, cl::NullRange, 1);
       if (t.right) t.queue.finish();
       t.other.enqueueNDRangeKernel(poke, cl::NullRange, 1);
     }},
    {"input_unwritten",
     [](Scene& t) {
       t.from = cl::Buffer(t.context, 0, 3 * bytes);  // Larger than its data, which is no mistake.
       if (t.right) t.queue.enqueueWriteBuffer(t.from, CL_TRUE, 0, bytes, t.host.data());
       t.set(0, t.from());
       t.run();
     }},
    {"elements_for_bytes",
     [](Scene& t) {
       t.from = cl::Buffer(t.context, 0, bytes);
       t.queue.enqueueWriteBuffer(t.from, CL_TRUE, 0, t.right ? bytes : count, t.host.data());
       t.set(0, t.from());
       t.run();
     }},
    {"gap_unwritten", [](Scene& t) {
       t.to = cl::Buffer(t.context, 0, bytes);
       t.queue.enqueueFillBuffer(t.to, 0, 0, 100);
       t.queue.enqueueCopyBuffer(t.from, t.to, 0, t.right ? 100 : 104, 200);
       t.read(t.to, 0, 300);
     }}};

// These have no twins.
const Cases others = {
    {"line",
     [](Scene& t) {
       const cl::Buffer empty(t.context, 0, bytes);
       std::printf("mistakes.cpp:%d", __LINE__ + 1);
       t.queue.enqueueCopyBuffer(empty, t.to, 0, 0, bytes);
     }},
    {"one_line",
     [](Scene& t) {
       for (const cl_uint index : {2, 3, 2, 8, 9}) t.set(index, 1.0);
     }},
    {"killed",
     [](Scene& t) {
       const std::vector<cl::Buffer> in_use = [&] {
         std::vector<cl::Buffer> buffers(50);
         for (cl::Buffer& buffer : buffers) buffer = t.filled(0);
         return buffers;
       }();
       t.start_read(t.host.data());
       std::raise(SIGKILL);
     }},
    {"introspect", [](Scene& t) {
       for (const char* options :
            {static_cast<const char*>(nullptr), "", "-D X=1", "-cl-kernel-arg-info -D X=1"}) {
         const cl::Program program(t.context, "kernel void k(global int* p) { *p = 1; }");
         clBuildProgram(program(), 0, nullptr, options, nullptr, nullptr);
         std::size_t size = 0;
         const cl_int status = clGetKernelArgInfo(cl::Kernel(program, "k")(), 0, CL_KERNEL_ARG_NAME,
                                                  0, nullptr, &size);
         std::printf("[%s] %d\n", program.getBuildInfo<CL_PROGRAM_BUILD_OPTIONS>(t.device).c_str(),
                     status);
       }
     }}};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  Scene scene{std::string(argv[2]) == "right"};
  scene.set(0, scene.from());
  scene.set(1, scene.to());
  scene.set(2, 0.5F);
  scene.set(3, cl_int{count});
  Cases all;
  for (const Cases& cases : {failures, lifetimes, host_memory, arguments, others})
    all.insert(cases.begin(), cases.end());
  all.at(argv[1])(scene);
  scene.queue.finish();
  scene.other.finish();
}
