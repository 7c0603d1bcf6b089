// For each ordering rule, a program that breaks it and a twin that keeps it:
//   rules NAME break|keep
#include <unistd.h>

#include <CL/opencl.hpp>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <functional>
#include <map>
#include <thread>

namespace {

using Events = std::vector<cl::Event>;
constexpr std::size_t bytes = 8192;
constexpr const char* source = R"(
  kernel void touch(global int* data) { data[0] = 1; }
  kernel void look(global const int* data, constant int* more, ulong unused) {})";

struct Bench {
  bool keep;
  cl::Device device = cl::Device::getDefault();
  cl::Context context{device};
  cl::CommandQueue one{context, device};
  cl::CommandQueue two{context, device};
  cl::CommandQueue loose{context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE};
  cl::Buffer a{context, CL_MEM_READ_WRITE, bytes};
  cl::Buffer b{context, CL_MEM_READ_WRITE, bytes};
  std::vector<char> host = std::vector<char>(bytes);

  // Writes the buffer, or a part of it.
  cl::Event fill(const cl::CommandQueue& queue, const cl::Buffer& buffer, const Events& after = {},
                 std::size_t start = 0, std::size_t size = 1024) const {
    cl::Event event;
    queue.enqueueFillBuffer(buffer, '\0', start, size, &after, &event);
    return event;
  }

  void launch(const cl::CommandQueue& queue, const char* name, const cl::Buffer& buffer) const {
    const cl::Program program(context, source);
    program.build("-D SOME_OPTION");
    cl::Kernel kernel(program, name);
    kernel.setArg(0, buffer);
    if (kernel.getInfo<CL_KERNEL_NUM_ARGS>() == 3) {
      kernel.setArg(1, buffer);
      kernel.setArg(2, reinterpret_cast<cl_ulong>(b()));  // A number that looks like a buffer.
    }
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1);
  }

  cl::Buffer part_of_a(std::size_t start, std::size_t size) {
    const cl_buffer_region region{start, size};
    return a.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  }

  void finish() const {
    for (const cl::CommandQueue* queue : {&one, &two, &loose}) queue->flush();
    for (const cl::CommandQueue* queue : {&one, &two, &loose}) queue->finish();
  }
};

void CL_CALLBACK open_gate(cl_event /*event*/, cl_int /*status*/, void* gate) {
  static_cast<cl::UserEvent*>(gate)->setStatus(CL_COMPLETE);
}

template <typename Call>
void even_if_refused(Call call) {
  try {
    call();
  } catch (const cl::Error&) {
    std::puts("refused");
  }
}

const std::map<std::string, void (*)(Bench&)> rules = {
    {"in_order",
     [](Bench& t) {
       t.fill(t.one, t.a);
       t.fill(t.keep ? t.one : t.two, t.a);
     }},
    {"wait_list",
     [](Bench& t) {
       const cl::Event first = t.fill(t.loose, t.a);
       t.fill(t.loose, t.a, t.keep ? Events{first} : Events{});
     }},
    {"marker_holds_nothing",
     [](Bench& t) {
       cl::Event marker;
       t.fill(t.loose, t.a);
       t.loose.enqueueMarkerWithWaitList(nullptr, &marker);
       t.fill(t.loose, t.a, t.keep ? Events{marker} : Events{});
     }},
    {"barrier_with_list",
     [](Bench& t) {
       t.fill(t.loose, t.a);
       const Events other = {t.fill(t.loose, t.b)};
       t.loose.enqueueBarrierWithWaitList(t.keep ? nullptr : &other);
       t.fill(t.loose, t.a);
     }},
    {"blocking",
     [](Bench& t) {
       const Events first = {t.fill(t.loose, t.a)};
       t.loose.enqueueReadBuffer(t.b, CL_TRUE, 0, 4, t.host.data(), t.keep ? &first : nullptr);
       t.fill(t.loose, t.a);
     }},
    {"finish",
     [](Bench& t) {
       t.fill(t.one, t.a);
       (t.keep ? t.one : t.two).finish();
       t.fill(t.two, t.a);
     }},
    {"polling",
     [](Bench& t) {
       const cl::Event first = t.fill(t.one, t.a);
       t.one.flush();
       while (first.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() != CL_COMPLETE)
         std::this_thread::yield();
       if (t.keep) std::thread([&] { first.wait(); }).join();
       t.fill(t.two, t.a);
     }},
    {"user_event",
     [](Bench& t) {
       cl::UserEvent gate(t.context);
       t.fill(t.two, t.a, {gate});
       const cl::Event other = t.fill(t.one, t.a);
       if (t.keep) other.wait();
       gate.setStatus(CL_COMPLETE);
     }},
    {"callback",
     [](Bench& t) {
       cl::UserEvent gate(t.context);
       cl::UserEvent start(t.context);
       cl::Event trigger = t.fill(t.loose, t.b, {start});
       t.fill(t.two, t.a, {gate});
       if (t.keep) t.fill(t.one, t.a).wait();
       trigger.setCallback(CL_COMPLETE, open_gate, &gate);
       if (!t.keep) t.fill(t.one, t.a);
       start.setStatus(CL_COMPLETE);
       t.finish();
     }},
    {"unflushed",
     [](Bench& t) {
       t.fill(t.two, t.a, {t.fill(t.one, t.a)});
       if (t.keep) t.one.flush();
       t.two.finish();
     }},
    {"unflushed_or_released",
     [](Bench& t) {
       cl::CommandQueue brief(t.context, t.device);
       const Events first = {t.fill(brief, t.a)};
       if (t.keep) brief = t.one;
       t.two.enqueueReadBuffer(t.a, CL_TRUE, 0, 4, t.host.data(), &first);
     }},
    {"host_memory",
     [](Bench& t) {
       t.one.enqueueReadBuffer(t.a, CL_FALSE, 0, 100, t.host.data());
       t.two.enqueueWriteBuffer(t.b, CL_FALSE, 0, 100, t.host.data() + (t.keep ? 100 : 99));
     }},
    {"use_host_ptr",
     [](Bench& t) {
       const cl::Buffer over_host(t.context, CL_MEM_USE_HOST_PTR, bytes / 2, t.host.data());
       t.fill(t.one, over_host);
       t.two.enqueueWriteBuffer(t.b, CL_TRUE, 0, 8, t.host.data() + (t.keep ? 4096 : 1000));
       t.finish();
     }},
    {"mapped",
     [](Bench& t) {
       void* pointer =
           t.one.enqueueMapBuffer(t.a, CL_TRUE, t.keep ? CL_MAP_READ : CL_MAP_WRITE, 0, 64);
       t.fill(t.one, t.a, {}, 64, 64);
       t.one.enqueueCopyBuffer(t.a, t.b, 0, 0, 64);
       t.one.enqueueUnmapMemObject(t.a, pointer);
     }},
    {"mapped_until_unmap",
     [](Bench& t) {
       void* pointer = t.loose.enqueueMapBuffer(t.a, CL_TRUE, CL_MAP_READ, 0, 64);
       Events unmapped(1);
       t.loose.enqueueUnmapMemObject(t.a, pointer, nullptr, unmapped.data());
       t.fill(t.loose, t.a, t.keep ? unmapped : Events{});
     }},
    {"mapped_or_released",
     [](Bench& t) {
       cl::Buffer old(t.context, CL_MEM_USE_HOST_PTR, bytes, t.host.data());
       t.one.enqueueMapBuffer(old, CL_TRUE, CL_MAP_WRITE, 0, 64);
       if (t.keep) old = t.b;
       t.fill(t.one, cl::Buffer(t.context, CL_MEM_USE_HOST_PTR, bytes, t.host.data())).wait();
     }},
    {"sub_buffer",
     [](Bench& t) {
       t.fill(t.one, t.a, {}, 0, t.keep ? 4096 : 4097);
       t.launch(t.two, "touch", t.part_of_a(4096, 1024));
     }},
    {"rectangle",
     [](Bench& t) {
       const auto write = [&](const cl::CommandQueue& queue, std::size_t x) {
         queue.enqueueWriteBufferRect(t.a, CL_FALSE, {x, 2, 0}, {0, 0, 0}, {8, 4, 2}, 16, 256, 0, 0,
                                      t.host.data());
       };
       write(t.one, 0);
       write(t.two, t.keep ? 8 : 7);
     }},
    {"constness",
     [](Bench& t) {
       t.fill(t.loose, t.b);
       t.launch(t.one, "look", t.a);
       t.launch(t.two, t.keep ? "look" : "touch", t.a);
     }},
    {"image",
     [](Bench& t) {
       const cl::Image2D image(t.context, CL_MEM_READ_WRITE, {CL_RGBA, CL_UNSIGNED_INT8}, 8, 8);
       t.one.enqueueWriteImage(image, CL_FALSE, {0, 0, 0}, {2, 2, 1}, 0, 0, t.host.data());
       t.two.enqueueCopyImageToBuffer(image, t.a, {t.keep ? 2U : 1U, 1, 0}, {2, 2, 1}, 0);
       t.finish();
     }},
    {"failed_call",
     [](Bench& t) {
       t.fill(t.one, t.a);
       even_if_refused([&] { t.fill(t.two, t.a, {}, 0, 2 * bytes); });
       even_if_refused([&] { t.one.enqueueReadBuffer(t.b, CL_TRUE, 0, 2 * bytes, t.host.data()); });
       if (!t.keep) t.fill(t.two, t.a);
     }},
    {"reused_handles",
     [](Bench& t) {
       for (int i = 0; i < 200; ++i) {
         t.fill(i % 2 ? t.one : t.two, t.keep ? cl::Buffer(t.context, 0, bytes) : t.a).wait();
         t.fill(t.loose, t.keep ? cl::Buffer(t.context, 0, bytes) : t.a);
       }
     }},
    {"foreign_event",
     [](Bench& t) {
       cl::UserEvent event(t.keep ? t.context : cl::Context(t.device));
       event.setStatus(CL_COMPLETE);
       even_if_refused([&] { t.fill(t.one, t.a, {event}); });
     }},
    {"foreign_buffer",
     [](Bench& t) {
       const cl::Buffer buffer(t.keep ? t.context : cl::Context(t.device), 0, bytes);
       even_if_refused([&] { t.one.enqueueReadBuffer(buffer, CL_TRUE, 0, 4, t.host.data()); });
     }},
    // The rest are not rules, but ways for a program to go on.
    {"crash",
     [](Bench& t) {
       t.fill(t.one, t.a);
       t.fill(t.keep ? t.one : t.two, t.a);
       std::raise(SIGKILL);
     }},
    {"interrupt",
     [](Bench& t) {
       t.fill(t.one, t.a);
       t.fill(t.two, t.a);
       kill(getppid(), SIGINT);
       pause();
     }},
    {"never_set", [](Bench& t) {
       t.fill(t.one, t.a, {cl::UserEvent(t.context)});
       std::_Exit(0);
     }}};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  Bench bench{std::string(argv[2]) == "keep"};
  rules.at(argv[1])(bench);
  bench.finish();
}
