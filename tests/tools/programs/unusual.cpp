// Mistakes in circumstances that could blind the checker, each with a right twin that could mislead
// it:  unusual NAME wrong|right
#include <sys/mman.h>

#define CL_HPP_CL_1_2_DEFAULT_BUILD  // Or CLHPP asks for OpenCL C 2.0, which PoCL 7 refuses.
#include <CL/opencl.hpp>
#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <map>
#include <thread>

// The program is built for OpenCL 1.2, and the loaders that the tests run on have more.
extern "C" void* clSVMAlloc(cl_context, cl_bitfield, size_t, cl_uint);
extern "C" cl_int clSetKernelArgSVMPointer(cl_kernel, cl_uint, const void*);
extern "C" cl_int clEnqueueSVMMemcpy(cl_command_queue, cl_bool, void*, const void*, size_t, cl_uint,
                                     const cl_event*, cl_event*);

namespace {

constexpr std::size_t count = 1024, bytes = count * sizeof(int);
constexpr const char* source = R"(
  kernel void add_one(global int* from, global int* to) { to[0] = from[1] + 1; }
  kernel void add_unset(global int* from, global int* to) { int x; to[0] = from[x & 1]; }
  kernel void count(global int* step, global int* dot) { dot[0] = step[0]; }
  kernel void fill(global int* to) { to[get_global_id(0)] = 1; }
  typedef float real;
  kernel void store(real value, global real* to) { *to = value; }
  kernel void by_size(read_only image2d_t image, global int* to) {
    to[get_image_width(image) + get_image_dim(image).y + (read_imagei(image, (int2)0).x & 1)] = 1;
  })";

// The constructor that builds would ask for OpenCL C 2.0, which PoCL 7 refuses.
cl::Program built(const cl::Context& context) {
  cl::Program program(context, source);
  program.build();
  return program;
}

struct Stage {
  bool right;
  cl::Device device = cl::Device::getDefault();
  cl::Context context{device};
  cl::CommandQueue queue{context, device};
  cl::Program program = built(context);
  std::vector<int> host = std::vector<int>(count, 1);
  cl::Buffer buffer = filled();

  cl::Buffer filled(cl_mem_flags flags = 0) {
    return {context, flags | CL_MEM_COPY_HOST_PTR, bytes, host.data()};
  }
  cl::Image2D image() {
    return {context, CL_MEM_COPY_HOST_PTR, {CL_RGBA, CL_SIGNED_INT32}, 16, 16, 0, host.data()};
  }
  void launch(const cl::CommandQueue& on, const char* name, const cl::Memory& from,
              const cl::Buffer& to, const std::vector<cl::Event>& after = {}) const {
    cl::Kernel kernel(program, name);
    kernel.setArg(0, from);
    kernel.setArg(1, to);
    on.enqueueNDRangeKernel(kernel, cl::NullRange, 1, 1, &after);
  }
  // The wrong twin reads an unset variable as well.
  void use(const cl::Buffer& input) {
    launch(queue, right ? "add_one" : "add_unset", input, buffer);
  }

  template <typename Result, typename... Args>
  Result extension(const char* name, Args... args) const {
    const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
    void* function = clGetExtensionFunctionAddressForPlatform(platform(), name);
    if (!function) std::exit(77);
    return reinterpret_cast<Result (*)(Args...)>(function)(args...);
  }

  void reuse_array() {
    queue.enqueueWriteBuffer(buffer, right, 0, bytes, host.data());
    ++host[5];
  }

  // The gate keeps the driver from the memory, and the wrong twin ends before it opens.
  void lose(void* memory, bool lends, void (*give_back)(void*)) {
    cl::UserEvent gate(context);
    const std::vector<cl::Event> after = {gate};
    if (lends)
      launch(queue, "add_one", cl::Buffer(context, CL_MEM_USE_HOST_PTR, bytes, memory), buffer,
             after);
    else
      queue.enqueueReadBuffer(buffer, CL_FALSE, 0, bytes, memory, &after);
    if (right) gate.setStatus(CL_COMPLETE);
    if (right) queue.finish();
    give_back(memory);
    std::_Exit(0);
  }
};

using Twins = std::map<std::string, void (*)(Stage&)>;

const Twins blinding = {
    {"after_lookup",
     [](Stage& t) {
       clGetExtensionFunctionAddressForPlatform(cl::Platform::getDefault()(),
                                                "clEnqueueCommandBufferKHR");
       t.reuse_array();
     }},
    {"after_command_buffer",
     [](Stage& t) {
       // It fills a buffer that nothing else writes, and its event orders two queues.
       const cl::Buffer fresh(t.context, 0, bytes);
       const cl::CommandQueue other(t.context, t.device);
       void* recorded =
           t.extension<void*>("clCreateCommandBufferKHR", 1, &t.queue(), nullptr, nullptr);
       cl::Kernel kernel(t.program, "add_one");
       kernel.setArg(0, t.buffer);
       kernel.setArg(1, fresh);
       const std::size_t one = 1;
       t.extension<cl_int>("clCommandNDRangeKernelKHR", recorded, nullptr, nullptr, kernel(), 1,
                           nullptr, &one, &one, 0, nullptr, nullptr, nullptr);
       t.extension<cl_int>("clFinalizeCommandBufferKHR", recorded);
       t.queue.enqueueFillBuffer(t.buffer, 7, 0, bytes);
       std::vector<cl::Event> replayed(1);
       t.extension<cl_int>("clEnqueueCommandBufferKHR", 0, nullptr, recorded, 0, nullptr,
                           &replayed[0]());
       t.queue.flush();
       other.enqueueReadBuffer(fresh, CL_TRUE, 0, 4, t.host.data(), &replayed);
       if (t.host[0] != 8) std::abort();
       other.enqueueReadBuffer(t.buffer, CL_TRUE, 0, 4, t.host.data());
       t.reuse_array();
     }},
    {"after_unknown_command",
     [](Stage& t) {
       // Its blocking copy waits for the write too, and its event is one that we did not see made.
       void* shared =
           t.extension<void*>("clHostMemAllocINTEL", t.context(), nullptr, bytes, 0, nullptr);
       t.queue.enqueueWriteBuffer(t.buffer, CL_FALSE, 0, bytes, t.host.data());
       cl::UserEvent(t.context).setStatus(CL_COMPLETE);
       cl::Event copied;
       t.extension<cl_int>("clEnqueueMemcpyINTEL", t.queue(), CL_TRUE, shared, t.host.data(), bytes,
                           0, nullptr, &copied());
       ++t.host[0];
       copied.wait();
       t.reuse_array();
     }},
    {"after_svm",
     [](Stage& t) {
       // A kernel changes the write's data after the call, which is not the host's doing.
       void* shared = clSVMAlloc(t.context(), CL_MEM_READ_WRITE, bytes, 0);
       cl::Kernel kernel(t.program, "add_one");
       kernel.setArg(0, t.buffer);
       clSetKernelArgSVMPointer(kernel(), 1, shared);
       cl::UserEvent gate(t.context);
       const std::vector<cl::Event> after = {gate};
       t.queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1, 1, &after);
       t.queue.enqueueWriteBuffer(t.buffer, CL_FALSE, 0, bytes, shared);
       gate.setStatus(CL_COMPLETE);
       t.reuse_array();
     }},
    {"copied_to_svm",
     [](Stage& t) {
       void* shared = clSVMAlloc(t.context(), CL_MEM_READ_WRITE, bytes, 0);
       clEnqueueSVMMemcpy(t.queue(), t.right, shared, t.host.data(), bytes, 0, nullptr, nullptr);
       ++t.host[5];
     }},
    {"among_many_transfers",
     [](Stage& t) {
       for (std::size_t i = 10; i < count; ++i)
         t.queue.enqueueWriteBuffer(t.buffer, CL_FALSE, 0, 4, &t.host[i]);
       ++t.host[t.right ? 0 : count - 1];
     }},
    {"one_array_in_a_loop",
     [](Stage& t) {
       for (int i = 0; i < 3; ++i) {
         t.host[0] = t.right ? 0 : i == 0;
         t.queue.enqueueWriteBuffer(t.buffer, CL_FALSE, 0, bytes, t.host.data());
       }
     }},
    {"behind_a_typedef",
     [](Stage& t) {
       cl::Kernel kernel(t.program, "store");
       t.right ? kernel.setArg(0, 3.0F) : kernel.setArg(0, 3);
       kernel.setArg(1, t.buffer);
       t.queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1);
     }},
    {"released_long_ago", [](Stage& t) {
       const cl_buffer_region region{0, 16};
       const cl::Buffer part = t.buffer.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
       cl_mem parent = t.buffer();
       t.buffer = cl::Buffer();
       for (int i = 0; i < 5000; ++i) cl::UserEvent(t.context).setStatus(CL_COMPLETE);
       if (t.right) t.buffer = cl::Buffer(part.getInfo<CL_MEM_ASSOCIATED_MEMOBJECT>()(), true);
       clEnqueueReadBuffer(t.queue(), parent, CL_TRUE, 0, 4, t.host.data(), 0, nullptr, nullptr);
     }}};

const Twins sharing = {{"image_halves",
                        [](Stage& t) {
                          const cl::Image2D image = t.image();
                          const auto map = [&](std::size_t x) {
                            std::size_t pitch = 0;
                            return t.queue.enqueueMapImage(image, CL_TRUE, CL_MAP_WRITE, {x, 0, 0},
                                                           {8, 16, 1}, &pitch, nullptr);
                          };
                          for (void* half : {map(0), map(t.right ? 8 : 7)})
                            t.queue.enqueueUnmapMemObject(image, half);
                        }},
                       {"named_like_built_ins",
                        [](Stage& t) {
                          const cl::CommandQueue other(t.context, t.device);
                          const cl::Buffer input = t.filled();
                          t.launch(t.queue, "count", input, t.buffer);
                          t.launch(other, "count", t.right ? input : t.buffer, t.filled());
                          other.finish();
                        }},
                       {"one_input_without_const", [](Stage& t) {
                          const cl::CommandQueue other(t.context, t.device);
                          const cl::Buffer input = t.filled(CL_MEM_READ_ONLY);
                          t.launch(t.queue, "add_one", input, t.buffer);
                          t.launch(other, "add_one", t.right ? input : t.buffer, t.filled());
                          other.finish();
                        }}};

const Twins losing = {
    {"reallocated",
     [](Stage& t) {
       t.lose(std::malloc(bytes), false,
              [](void* old) { std::free(std::realloc(old, 9 * bytes)); });
     }},
    {"partly_unmapped",
     [](Stage& t) {
       const std::size_t page = getpagesize();
       void* pages =
           mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
       t.lose(static_cast<char*>(pages) + page - 8, false,
              [](void* start) { munmap(static_cast<char*>(start) + 8, 1); });
     }},
    {"remapped",
     [](Stage& t) {
       void* pages =
           mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
       t.lose(pages, false, [](void* start) { mremap(start, bytes, 9 * bytes, MREMAP_MAYMOVE); });
     }},
    {"freed_under_a_command", [](Stage& t) { t.lose(std::calloc(bytes, 1), true, std::free); }},
    {"freed_under_a_buffer",
     [](Stage& t) {
       const cl::Buffer lent(t.context, CL_MEM_USE_HOST_PTR, bytes, t.host.data());
       if (!t.right) t.host = std::vector<int>();
       t.launch(t.queue, "add_one", lent, t.buffer);
       t.queue.finish();
       t.host = std::vector<int>();
     }},
    {"copied_during_a_read",
     [](Stage& t) {
       t.queue.enqueueReadBuffer(t.buffer, t.right, 0, bytes, t.host.data());
       t.filled();
     }},
    {"leak_before_abrupt_exit",
     [](Stage& t) {
       for (int i = 0; i < (t.right ? 5 : 50); ++i) clRetainMemObject(t.filled()());
       _exit(0);
     }},
    {"ends_while_running", [](Stage& t) {
       t.queue.enqueueFillBuffer(t.buffer, 7, 0, bytes);
       t.right ? t.queue.finish() : t.queue.flush();
       std::quick_exit(0);
     }}};

// For --kernels.
const Twins simulated = {
    {"host_pointer",
     [](Stage& t) {
       t.use(cl::Buffer(t.context, CL_MEM_USE_HOST_PTR | CL_MEM_HOST_NO_ACCESS, bytes,
                        t.host.data()));
     }},
    {"filled_in_parts",
     [](Stage& t) {
       const cl::Buffer input(t.context, 0, bytes);
       t.queue.enqueueFillBuffer(input, 1, 0, 64);
       t.queue.enqueueWriteBuffer(input, CL_TRUE, 64, bytes - 64, t.host.data());
       t.use(input);
     }},
    {"half_filled",
     [](Stage& t) {
       const cl::Buffer input(t.context, 0, bytes);
       t.queue.enqueueFillBuffer(input, 1, 0, bytes / 2);
       t.use(input);
     }},
    {"mapped_both_ways",
     [](Stage& t) {
       const cl::Buffer input(t.context, 0, bytes);
       void* data = t.queue.enqueueMapBuffer(input, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes);
       std::ranges::copy(t.host, static_cast<int*>(data));
       t.queue.enqueueUnmapMemObject(input, data);
       t.use(input);
     }},
    {"after_a_released_buffer",
     [](Stage& t) {
       // Oclgrind would judge the new buffer by what it knew of the old one.
       cl::Buffer(t.context, CL_MEM_COPY_HOST_PTR, t.right ? 4 : bytes, t.host.data());
       const cl::Buffer fresh(t.context, 0, bytes);
       cl::Kernel fill(t.program, "fill");
       fill.setArg(0, fresh);
       t.queue.enqueueNDRangeKernel(fill, cl::NullRange, t.right ? 2 : 1);
       t.launch(t.queue, "add_one", fresh, t.buffer);
     }},
    {"image_functions",
     [](Stage& t) {
       cl::Program(t.context, "kernel void old() {}").build("-cl-std=CL1.1 -Werror");
       for (int i = 0; i < 8; ++i) {
         t.launch(t.queue, "by_size", t.image(), t.buffer);
         t.queue.finish();
       }
       t.use(t.filled());
     }},
    {"threads",
     [](Stage& t) {
       const auto work = [&] {
         const cl::CommandQueue own(t.context, t.device);
         for (int i = 0; i < 20; ++i) {
           t.launch(own, "add_one", t.filled(), t.filled());
           own.finish();
         }
       };
       const std::jthread one(work), two(work);
       t.use(t.filled());
     }},
    {"threads_with_callbacks",
     [](Stage& t) {
       const auto work = [&] {
         for (int i = 0; i < 20; ++i) {
           t.launch(t.queue, "add_one", t.filled(), t.filled());
           cl::Event done;
           t.queue.enqueueMarkerWithWaitList(nullptr, &done);
           done.setCallback(CL_COMPLETE, [](cl_event, cl_int, void*) { usleep(2000); });
           t.queue.finish();
         }
       };
       const std::jthread one(work), two(work);
       t.use(t.filled());
     }},
    {"flush_before_gate",
     [](Stage& t) {
       static std::atomic<bool> has_run;
       cl::UserEvent gate(t.context);
       t.launch(t.queue, "add_one", t.filled(), t.buffer, {gate});
       cl::Event done;
       t.queue.enqueueMarkerWithWaitList(nullptr, &done);
       done.setCallback(CL_COMPLETE, [](cl_event, cl_int, void*) { has_run = true; });
       t.queue.flush();
       gate.setStatus(CL_COMPLETE);
       while (!has_run) std::this_thread::yield();
       t.use(t.filled());
     }},
    {"thread_opens_gate", [](Stage& t) {
       cl::UserEvent gate(t.context);
       t.launch(t.queue, "add_one", t.filled(), t.buffer, {gate});
       const std::jthread opener([&] {
         for (int i = 0; i < 200; ++i) t.filled();
         gate.setStatus(CL_COMPLETE);
       });
       t.queue.finish();
       t.use(t.filled());
     }}};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  Stage stage{std::string(argv[2]) == "right"};
  Twins all;
  for (const Twins& twins : {blinding, sharing, losing, simulated})
    all.insert(twins.begin(), twins.end());
  all.at(argv[1])(stage);
  stage.queue.finish();
}
