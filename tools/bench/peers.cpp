#include "peers.hpp"

#include <dlfcn.h>
#include <sched.h>

#include "support/support.hpp"

using namespace cltour;

namespace {

// The values that CBLAS gives these, and CLBlast after it.
constexpr int row_major = 101;
constexpr int no_transpose = 111;

void* open_library(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (void* library = dlopen(name, RTLD_NOW)) return library;
  }
  return nullptr;
}

// Calls a C function by name. The arguments must have exactly the types that it declares.
template <typename Result, typename... Args>
Result call(void* library, const char* name, Args... args) {
  void* function = dlsym(library, name);
  if (!function) throw Error(Failure::system, fmt::format("the peer library has no {}", name));
  return reinterpret_cast<Result (*)(Args...)>(function)(args...);
}

template <typename... Args>
void checked_call(void* library, const char* name, Args... args) {
  if (const int status = call<int>(library, name, args...)) {
    throw Error(Failure::system, fmt::format("{} failed with its status {}", name, status));
  }
}

Matrix poisoned_product(const Operands& operands) {
  return {operands.m(), operands.n(), poisoned(operands.m() * operands.n())};
}

std::array<int, 3> int_shape(const Operands& operands) {
  return {static_cast<int>(operands.m()), static_cast<int>(operands.k()),
          static_cast<int>(operands.n())};
}

}  // namespace

gemm::Buffers upload(const Operands& operands, const cl::CommandQueue& queue) {
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  return {buffer_from(context, operands.a.values), buffer_from(context, operands.b.values),
          buffer_from(context, poisoned(operands.m() * operands.n()))};
}

std::function<Matrix()> reader_of(const cl::Buffer& c, const Operands& operands,
                                  const cl::CommandQueue& queue) {
  return [c, queue, &operands] {
    Matrix result = poisoned_product(operands);
    queue.enqueueReadBuffer(c, CL_TRUE, 0, bytes_of(result.values), result.values.data());
    return result;
  };
}

std::optional<Contender> load_openblas(const Operands& operands, int threads, bool pin) {
  void* library = open_library({"libopenblas.so.0"});
  if (!library) return std::nullopt;
  call<void>(library, "openblas_set_num_threads", threads);
  bool pinned = pin && dlsym(library, "openblas_setaffinity");
  for (int thread = 0; pinned && thread < threads; ++thread) {
    cpu_set_t core{};
    CPU_SET(thread, &core);
    pinned = call<int>(library, "openblas_setaffinity", thread, sizeof core, &core) == 0;
  }
  if (pin && !pinned)
    note("OpenBLAS's threads could not be pinned: --no-pin is the fair comparison");

  const auto c = std::make_shared<Matrix>(poisoned_product(operands));
  const auto multiply = [library, c, &operands] {
    const auto [m, k, n] = int_shape(operands);
    call<void>(library, "cblas_sgemm", row_major, no_transpose, no_transpose, m, n, k, 1.0F,
               operands.a.values.data(), k, operands.b.values.data(), n, 0.0F, c->values.data(), n);
  };
  const std::string version = fmt::format(
      "{}, {} kernel{}, {} threads",
      split(call<const char*>(library, "openblas_get_config"), ' ').at(1),
      call<const char*>(library, "openblas_get_corename"),
      std::getenv("OPENBLAS_CORETYPE") ? " (forced by OPENBLAS_CORETYPE)" : "", threads);
  return Contender{"OpenBLAS", version, multiply, [c] { return *c; }};
}

std::optional<Contender> load_clblast(const Operands& operands, const cl::CommandQueue& queue) {
  void* library = open_library({"libclblast.so.1"});
  if (!library) return std::nullopt;
  gemm::Buffers buffers = upload(operands, queue);
  // CLBlast can multiply the old C by 0, which would keep the poison.
  queue.enqueueFillBuffer(buffers.c, 0.0F, 0, buffers.c.getInfo<CL_MEM_SIZE>());
  const auto multiply = [library, buffers, queue, &operands] {
    constexpr std::size_t start = 0;
    cl_command_queue handle = queue();
    checked_call(library, "CLBlastSgemm", row_major, no_transpose, no_transpose, operands.m(),
                 operands.n(), operands.k(), 1.0F, buffers.a(), start, operands.k(), buffers.b(),
                 start, operands.n(), 0.0F, buffers.c(), start, operands.n(), &handle, nullptr);
    queue.finish();
  };
  return Contender{"CLBlast", "as installed", multiply, reader_of(buffers.c, operands, queue)};
}

std::optional<Contender> load_cublas(const Operands& operands) {
  void* library = open_library({"libcublas.so.13", "libcublas.so.12", "libcublas.so"});
  void* cuda = open_library({"libcudart.so.13", "libcudart.so.12", "libcudart.so"});
  if (!library || !cuda) return std::nullopt;
  constexpr int to_device = 1;
  constexpr int to_host = 2;
  constexpr int default_math = 0;  // True FP32: no TF32, and no emulation.

  void* handle = nullptr;
  int version = 0;
  checked_call(library, "cublasCreate_v2", &handle);
  checked_call(library, "cublasSetMathMode", handle, default_math);
  checked_call(library, "cublasGetVersion_v2", handle, &version);
  const auto copy_of = [cuda](const std::vector<float>& values) {
    void* memory = nullptr;
    checked_call(cuda, "cudaMalloc", &memory, bytes_of(values));
    checked_call(cuda, "cudaMemcpy", memory, values.data(), bytes_of(values), to_device);
    return std::shared_ptr<void>(memory, [cuda](void* old) { call<int>(cuda, "cudaFree", old); });
  };
  const auto a = copy_of(operands.a.values);
  const auto b = copy_of(operands.b.values);
  const auto c = copy_of(poisoned(operands.m() * operands.n()));

  // cuBLAS is column-major, where our C = A B reads as C = B A.
  const auto multiply = [=, &operands] {
    const auto [m, k, n] = int_shape(operands);
    const float one = 1;
    const float zero = 0;
    checked_call(library, "cublasSgemm_v2", handle, 0, 0, n, m, k, &one, b.get(), n, a.get(), k,
                 &zero, c.get(), n);
    checked_call(cuda, "cudaDeviceSynchronize");
  };
  const auto result = [=, &operands] {
    Matrix matrix = poisoned_product(operands);
    checked_call(cuda, "cudaMemcpy", matrix.values.data(), c.get(), bytes_of(matrix.values),
                 to_host);
    return matrix;
  };
  return Contender{
      "cuBLAS", fmt::format("{}.{}.{}, FP32", version / 10000, version / 100 % 100, version % 100),
      multiply, result};
}
