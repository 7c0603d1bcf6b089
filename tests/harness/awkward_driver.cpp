// Preloaded, this makes the real driver behave as others may. Environment variables say how.
// OPENCL_3_1=1 makes a driver of 3.0 claim 3.1, and take its -cl-std and local arguments of size 0.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <iostream>
#include <string>
#include <thread>

#define REAL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

namespace {

size_t setting(const char* name) {
  return std::getenv(name) ? std::strtoul(std::getenv(name), nullptr, 10) : 0;
}

size_t side_limit(size_t dimension) {
  return dimension == 0 ? setting("SIDE_LIMIT") : 1;
}

// The command sees the program as $PPID, and the program waits for it.
void run_command_in(const char* variable) {
  // NOLINTNEXTLINE(bugprone-command-processor): a line for the shell is what the test gives.
  if (std::getenv(variable) && std::system(std::getenv(variable)) != 0) std::abort();
}

std::atomic<cl_command_queue> just_flushed;
std::atomic<size_t> launches;

cl_ulong local_bytes_of(cl_kernel kernel, cl_command_queue queue) {
  cl_device_id device = nullptr;
  cl_ulong bytes = 0;
  REAL(clGetCommandQueueInfo)(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, nullptr);
  clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes, nullptr);
  return bytes;
}

bool is_disliked(const char* variable, const char* options) {
  return std::getenv(variable) && options && std::strstr(options, std::getenv(variable));
}

bool is_disliked(const char* variable, cl_kernel kernel) {
  if (!std::getenv(variable)) return false;
  cl_program program = nullptr;
  cl_device_id device = nullptr;
  char options[4096] = {};
  clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, nullptr);
  clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof(cl_device_id), &device, nullptr);
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, sizeof options, options,
                        nullptr);
  return is_disliked(variable, options);
}

}  // namespace

// AT_FSYNC=command: the command runs when a file has been written, and is not yet closed.
int fsync(int fd) {
  run_command_in("AT_FSYNC");
  return REAL(fsync)(fd);
}

// SLOWING_MS=n: the host's steady clock moves only with launches. Each takes a millisecond, and n
// more than the one before. SLOW_START=n: the first n launches take another 9 ms each.
int clock_gettime(clockid_t clock, timespec* time) noexcept {
  static const auto real = REAL(clock_gettime);
  if (clock != CLOCK_MONOTONIC || !std::getenv("SLOWING_MS")) return real(clock, time);
  const size_t n = launches, slow = std::min(n, setting("SLOW_START"));
  const size_t ms = n + setting("SLOWING_MS") * n * (n - 1) / 2 + 9 * slow;
  *time = {static_cast<time_t>(ms / 1000), static_cast<long>(ms % 1000 * 1'000'000)};
  return 0;
}

// COPY_AT_ENQUEUE=1: a write takes the host's memory as it is during the call.
cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void* data, cl_uint count, const cl_event* waits,
                            cl_event* event) {
  if (setting("COPY_AT_ENQUEUE")) {
    static std::atomic<void*> copies[64];  // Never freed.
    static std::atomic<size_t> made;
    data = copies[made++ % 64] = std::memcpy(std::malloc(size), data, size);
  }
  return REAL(clEnqueueWriteBuffer)(queue, buffer, blocking, offset, size, data, count, waits,
                                    event);
}

// HASTY_FINISH=1: clFinish fails straight after a flush, where rusticl 22.3 would not wait.
cl_int clFlush(cl_command_queue queue) {
  just_flushed = queue;
  return REAL(clFlush)(queue);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void* data, cl_uint count,
                               const cl_event* waits, cl_event* event) {
  just_flushed = nullptr;
  return REAL(clEnqueueUnmapMemObject)(queue, buffer, data, count, waits, event);
}

cl_int clFinish(cl_command_queue queue) {
  if (just_flushed == queue && setting("HASTY_FINISH")) return CL_INVALID_OPERATION;
  return REAL(clFinish)(queue);
}

// LOSE_READ=n: the nth read brings only its first byte.
cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void* data, cl_uint count, const cl_event* waits,
                           cl_event* event) {
  static std::atomic<size_t> reads;
  if (++reads == setting("LOSE_READ")) size = 1;
  return REAL(clEnqueueReadBuffer)(queue, buffer, blocking, offset, size, data, count, waits,
                                   event);
}

// SHOW_LOCAL=1: each argument that claims local memory prints how much.
cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  if (setting("SHOW_LOCAL") && !value) std::cerr << "claimed " << size << " local bytes\n";
  if (setting("OPENCL_3_1") && !value && size == 0) size = 1;
  return REAL(clSetKernelArg)(kernel, index, size, value);
}

// KERNEL_LIMIT=n: no kernel runs in groups of more than n items, whatever the device allows.
cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info what, size_t size, void* value,
                                size_t* size_out) {
  const cl_int status = REAL(clGetKernelWorkGroupInfo)(kernel, device, what, size, value, size_out);
  if (what == CL_KERNEL_WORK_GROUP_SIZE && setting("KERNEL_LIMIT"))
    *static_cast<size_t*>(value) = setting("KERNEL_LIMIT");
  return status;
}

// LOCAL_LIMIT=n: a group has n bytes of local memory.
// SIDE_LIMIT=n: a group has at most n items along dimension 0, and one along the others.
// ITEM_US=n: a launch takes n microseconds longer for each item along dimension 0.
// NO_LAUNCH=text: a kernel that was built with that text in its options cannot be launched.
// NO_EFFECT=text: such a kernel is launched, and does nothing.
// AT_LAUNCH=command: the command runs before the first launch.
cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint count, const cl_event* waits, cl_event* event) {
  if (++launches == 1) run_command_in("AT_LAUNCH");
  if (is_disliked("NO_LAUNCH", kernel)) return CL_OUT_OF_RESOURCES;
  if (is_disliked("NO_EFFECT", kernel))
    return clEnqueueMarkerWithWaitList(queue, count, waits, event);
  size_t items = 1;
  for (cl_uint d = 0; local && d < dimensions; ++d) {
    if (setting("SIDE_LIMIT") && local[d] > side_limit(d)) return CL_INVALID_WORK_ITEM_SIZE;
    items *= local[d];
  }
  if (setting("KERNEL_LIMIT") && items > setting("KERNEL_LIMIT")) return CL_INVALID_WORK_GROUP_SIZE;
  if (setting("LOCAL_LIMIT") && local_bytes_of(kernel, queue) > setting("LOCAL_LIMIT"))
    return CL_OUT_OF_RESOURCES;
  std::this_thread::sleep_for(std::chrono::microseconds(setting("ITEM_US") * global[0]));
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, count,
                                      waits, event);
}

// BUFFER_LIMIT=n: no buffer has more than n bytes.
cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* data,
                      cl_int* status) {
  const bool too_large = setting("BUFFER_LIMIT") && size > setting("BUFFER_LIMIT");
  return REAL(clCreateBuffer)(context, flags, too_large ? 0 : size, data, status);  // 0 is refused.
}

// DUMMY_TIMES=n: a command's timestamps are n, n + 1, n + 2 and n + 3, whenever it ran.
cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info what, size_t size, void* value,
                               size_t* size_out) {
  const cl_int status = REAL(clGetEventProfilingInfo)(event, what, size, value, size_out);
  if (std::getenv("DUMMY_TIMES") && value && status == CL_SUCCESS)
    *static_cast<cl_ulong*>(value) = setting("DUMMY_TIMES") + what - CL_PROFILING_COMMAND_QUEUED;
  return status;
}

// SVM_CAPABILITIES=n: the device has only these kinds of shared virtual memory; 1 is
// coarse-grained. OTHER_INFO=n: the answer to the device query n, which must be text, starts with
// another letter. NO_IMAGES=1: the device says that it has none.
// MAJOR_VERSION=n: it says that it has OpenCL n.0. NO_IL_EXTENSION=1: it does not list
// cl_khr_il_program.
cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t size, void* value,
                       size_t* size_out) {
  const cl_int status = REAL(clGetDeviceInfo)(device, what, size, value, size_out);
  if (status != CL_SUCCESS || !value) return status;
  constexpr cl_device_info svm_capabilities = 0x1053;  // From OpenCL 2.0.
  if (what == svm_capabilities && std::getenv("SVM_CAPABILITIES"))
    *static_cast<cl_bitfield*>(value) &= setting("SVM_CAPABILITIES");
  if (what == CL_DEVICE_IMAGE_SUPPORT && setting("NO_IMAGES"))
    *static_cast<cl_bool*>(value) = CL_FALSE;
  if (what == CL_DEVICE_MAX_MEM_ALLOC_SIZE && setting("BUFFER_LIMIT"))
    *static_cast<cl_ulong*>(value) = setting("BUFFER_LIMIT");
  if (what == CL_DEVICE_LOCAL_MEM_SIZE && setting("LOCAL_LIMIT"))
    *static_cast<cl_ulong*>(value) = setting("LOCAL_LIMIT");
  if (what == CL_DEVICE_MAX_WORK_ITEM_SIZES && setting("SIDE_LIMIT")) {
    for (size_t d = 0; d < 3; ++d) static_cast<size_t*>(value)[d] = side_limit(d);
  }
  char* text = static_cast<char*>(value);
  if (what == CL_DEVICE_VERSION && setting("MAJOR_VERSION"))
    text[std::strlen("OpenCL ")] = static_cast<char>('0' + setting("MAJOR_VERSION"));
  if (what == CL_DEVICE_VERSION && setting("OPENCL_3_1")) text[std::strlen("OpenCL 3.")] = '1';
  constexpr cl_device_info all_languages = 0x1066;  // From OpenCL 3.0.
  if (what == all_languages && setting("OPENCL_3_1"))
    static_cast<cl_name_version_khr*>(value)->version = CL_MAKE_VERSION_KHR(3, 1, 0);
  if (what == CL_DEVICE_EXTENSIONS && setting("NO_IL_EXTENSION")) {
    if (char* name = std::strstr(text, "cl_khr_il_program")) *name = '~';
  }
  if (what == setting("OTHER_INFO")) *text = '~';
  return status;
}

// FORGETS_LISTS=1: a queue keeps only a list that starts with CL_QUEUE_PROPERTIES, much as
// NVIDIA's.
cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info what, size_t size,
                             void* value, size_t* size_out) {
  constexpr cl_command_queue_info properties_array = 0x1098;  // From OpenCL 3.0.
  const cl_int status = REAL(clGetCommandQueueInfo)(queue, what, size, value, size_out);
  if (what != properties_array || !size_out || !setting("FORGETS_LISTS")) return status;
  cl_ulong list[16] = {};
  REAL(clGetCommandQueueInfo)(queue, what, sizeof list, list, nullptr);
  if (list[0] != CL_QUEUE_PROPERTIES) *size_out = 0;
  return status;
}

// SHOW_BUILDS=1: each build prints its options.
// NO_BUILD=text: a build fails if its options hold the text.
cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, void (*notify)(cl_program, void*), void* data) {
  if (setting("SHOW_BUILDS")) std::fprintf(stderr, "built with: %s\n", options ? options : "");
  // No kernel compiles without this keyword, so the driver's own failure and log follow.
  if (is_disliked("NO_BUILD", options)) options = "-Dvoid=disliked_by_the_driver";
  std::string as_3_0 = options ? options : "";
  if (const size_t at = as_3_0.find("CL3.1"); at != std::string::npos && setting("OPENCL_3_1"))
    options = as_3_0.replace(at, 5, "CL3.0 -D__OPENCL_C_VERSION__=310").c_str();
  return REAL(clBuildProgram)(program, count, devices, options, notify, data);
}

// BINARIES=1: the driver refuses every binary. BINARIES=2: it must not be shown one.
cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id* devices,
                                     const size_t* sizes, const unsigned char** binaries,
                                     cl_int* statuses, cl_int* status) {
  if (setting("BINARIES") == 2) std::abort();
  if (setting("BINARIES") == 1) {
    *status = CL_INVALID_BINARY;
    return nullptr;
  }
  return REAL(clCreateProgramWithBinary)(context, count, devices, sizes, binaries, statuses,
                                         status);
}

// FAILED_COMMANDS=1: every event says that its command failed, as when a remote device is lost.
cl_int clGetEventInfo(cl_event event, cl_event_info what, size_t size, void* value,
                      size_t* size_out) {
  const cl_int status = REAL(clGetEventInfo)(event, what, size, value, size_out);
  if (what == CL_EVENT_COMMAND_EXECUTION_STATUS && value && setting("FAILED_COMMANDS"))
    *static_cast<cl_int*>(value) = CL_DEVICE_NOT_AVAILABLE;
  return status;
}
