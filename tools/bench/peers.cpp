#include "peers.hpp"

#include <dlfcn.h>
#include <sched.h>

#include "support/support.hpp"

using namespace cltour;

namespace {

// The values that CBLAS gives these, and CLBlast after it.
constexpr int row_major = 101;
constexpr int no_transpose = 111;
constexpr int transpose = 112;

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

// Where A or B is a vector, the product is also a job for sgemv: B' a, or A b.
struct MatrixTimesVector {
  bool matrix_is_b;
  int rows, cols;  ///< Of the matrix, as it is stored.

  int operation() const { return matrix_is_b ? transpose : no_transpose; }
};

std::optional<MatrixTimesVector> as_sgemv(const Operands& operands) {
  const auto [m, k, n] = int_shape(operands);
  if (n == 1) return MatrixTimesVector{false, m, k};
  if (m == 1) return MatrixTimesVector{true, k, n};
  return std::nullopt;
}

// Each call has a C of its own, so that neither can pass on the other's result.
using Call = std::optional<MatrixTimesVector>;

std::vector<Contender> sgemm_and_sgemv(const std::string& peer, const Operands& operands,
                                       const std::function<Contender(Call)>& make) {
  std::vector<Contender> both = {make(std::nullopt)};
  if (const Call sgemv = as_sgemv(operands)) both.push_back(make(sgemv));
  for (Contender& one : both) one.name = one.peer = peer;
  if (both.size() == 2) both[1].name += " sgemv";
  return both;
}

std::vector<Contender> cblas_calls(const std::string& peer, const std::string& version,
                                   void* library, const Operands& operands) {
  return sgemm_and_sgemv(peer, operands, [&](Call sgemv) {
    const auto c = std::make_shared<Matrix>(poisoned_product(operands));
    // OpenBLAS's sgemv can multiply the old C by 0, which would keep the poison.
    if (sgemv) std::ranges::fill(c->values, 0);
    const auto multiply = [c, sgemv, library, &operands] {
      const auto [m, k, n] = int_shape(operands);
      const float *a = operands.a.values.data(), *b = operands.b.values.data();
      if (!sgemv) {
        return call<void>(library, "cblas_sgemm", row_major, no_transpose, no_transpose, m, n, k,
                          1.0F, a, k, b, n, 0.0F, c->values.data(), n);
      }
      if (sgemv->matrix_is_b) std::swap(a, b);
      call<void>(library, "cblas_sgemv", row_major, sgemv->operation(), sgemv->rows, sgemv->cols,
                 1.0F, a, sgemv->cols, b, 1, 0.0F, c->values.data(), 1);
    };
    return Contender{.version = version, .multiply = multiply, .result = [c] { return *c; }};
  });
}

void* start_openblas(int threads, bool pin) {
  void* library = open_library({"libopenblas.so.0"});
  if (!library) return nullptr;
  call<void>(library, "openblas_set_num_threads", threads);
  bool pinned = pin && dlsym(library, "openblas_setaffinity");
  for (int thread = 0; pinned && thread < threads; ++thread) {
    cpu_set_t core{};
    CPU_SET((thread + 1) % threads, &core);  // The last is the caller, which MKL pins to core 0.
    pinned = call<int>(library, "openblas_setaffinity", thread, sizeof core, &core) == 0;
  }
  if (pin && !pinned)
    note("OpenBLAS's threads could not be pinned: --no-pin is the fair comparison");
  return library;
}

void* start_mkl(int threads, bool pin) {
  // Its threads are OpenMP's. Without `norespect` they would all share the caller's core, if
  // OpenBLAS has pinned that.
  const std::string cores =
      fmt::format("norespect,granularity=fine,proclist=[0-{}],explicit", threads - 1);
  setenv("KMP_AFFINITY", pin ? cores.c_str() : "none", 1);
  void* library = open_library({"libmkl_rt.so.3", "libmkl_rt.so.2", "libmkl_rt.so"});
  if (library) call<void>(library, "MKL_Set_Num_Threads", threads);
  return library;
}

void* cublas_handle(void* library) {
  constexpr int default_math = 0;  // True FP32: no TF32, and no emulation.
  void* handle = nullptr;
  checked_call(library, "cublasCreate_v2", &handle);
  checked_call(library, "cublasSetMathMode", handle, default_math);
  return handle;
}

}  // namespace

Views upload(const Operands& operands, const cl::CommandQueue& queue) {
  const auto view_of = [&queue](const Matrix& matrix) {
    return MatrixView{buffer_from(queue.getInfo<CL_QUEUE_CONTEXT>(), matrix.values), matrix.rows,
                      matrix.cols};
  };
  return {view_of(operands.a), view_of(operands.b), view_of(poisoned_product(operands))};
}

std::function<Matrix()> reader_of(const MatrixView& c, const cl::CommandQueue& queue) {
  return [c, queue] {
    Matrix result{c.rows, c.cols, poisoned(c.rows * c.cols)};
    queue.enqueueReadBuffer(c.buffer, CL_TRUE, 0, bytes_of(result.values), result.values.data());
    return result;
  };
}

std::vector<Contender> load_openblas(const Operands& operands, int threads, bool pin) {
  static void* const library = start_openblas(threads, pin);
  if (!library) return {};
  const std::string version = fmt::format(
      "{}, {} kernel{}, {} threads",
      split(call<const char*>(library, "openblas_get_config"), ' ').at(1),
      call<const char*>(library, "openblas_get_corename"),
      std::getenv("OPENBLAS_CORETYPE") ? " (forced by OPENBLAS_CORETYPE)" : "", threads);

  return cblas_calls("OpenBLAS", version, library, operands);
}

std::vector<Contender> load_mkl(const Operands& operands, int threads, bool pin) {
  static void* const library = start_mkl(threads, pin);
  if (!library) return {};
  struct {
    int major, minor, update, patch;
    const char *status, *build, *processor, *platform;
  } about{};
  call<void>(library, "MKL_Get_Version", &about);
  const std::string version = fmt::format("{}.{}, {} threads", about.major, about.update,
                                          call<int>(library, "MKL_Get_Max_Threads"));
  return cblas_calls("MKL", version, library, operands);
}

std::vector<Contender> load_clblast(const Operands& operands, const cl::CommandQueue& queue) {
  void* library = open_library({"libclblast.so.1"});
  if (!library) return {};
  return sgemm_and_sgemv("CLBlast", operands, [&](Call sgemv) {
    const Views views = upload(operands, queue);
    // CLBlast can multiply the old C by 0, which would keep the poison.
    queue.enqueueFillBuffer(views.c.buffer, 0.0F, 0, views.c.buffer.getInfo<CL_MEM_SIZE>());
    const auto multiply = [library, views, queue, sgemv] {
      constexpr std::size_t start = 0, step = 1;
      const std::size_t m = views.a.rows, k = views.a.cols, n = views.b.cols;
      cl_mem a = views.a.buffer(), b = views.b.buffer(), c = views.c.buffer();
      cl_command_queue handle = queue();
      if (sgemv) {
        const std::size_t rows = sgemv->rows, cols = sgemv->cols;
        if (sgemv->matrix_is_b) std::swap(a, b);
        checked_call(library, "CLBlastSgemv", row_major, sgemv->operation(), rows, cols, 1.0F, a,
                     start, cols, b, start, step, 0.0F, c, start, step, &handle, nullptr);
      } else {
        checked_call(library, "CLBlastSgemm", row_major, no_transpose, no_transpose, m, n, k, 1.0F,
                     a, start, k, b, start, n, 0.0F, c, start, n, &handle, nullptr);
      }
      queue.finish();
    };
    return Contender{
        .version = "as installed", .multiply = multiply, .result = reader_of(views.c, queue)};
  });
}

void clear_clblast_cache() {
  if (void* library = dlopen("libclblast.so.1", RTLD_NOW | RTLD_NOLOAD))
    checked_call(library, "CLBlastClearCache");
}

std::vector<Contender> load_cublas(const Operands& operands) {
  void* library = open_library({"libcublas.so.13", "libcublas.so.12", "libcublas.so"});
  void* cuda = open_library({"libcudart.so.13", "libcudart.so.12", "libcudart.so"});
  if (!library || !cuda) return {};
  constexpr int to_device = 1;
  constexpr int to_host = 2;

  static void* const handle = cublas_handle(library);
  int number = 0;
  checked_call(library, "cublasGetVersion_v2", handle, &number);
  const std::string version =
      fmt::format("{}.{}.{}, FP32", number / 10000, number / 100 % 100, number % 100);
  const auto copy_of = [cuda](const std::vector<float>& values) {
    void* memory = nullptr;
    checked_call(cuda, "cudaMalloc", &memory, bytes_of(values));
    checked_call(cuda, "cudaMemcpy", memory, values.data(), bytes_of(values), to_device);
    return std::shared_ptr<void>(memory, [cuda](void* old) { call<int>(cuda, "cudaFree", old); });
  };
  const auto a = copy_of(operands.a.values);
  const auto b = copy_of(operands.b.values);

  return sgemm_and_sgemv("cuBLAS", operands, [&](Call sgemv) {
    const auto c = copy_of(poisoned(operands.m() * operands.n()));
    // cuBLAS is column-major, where our C = A B reads as C = B A.
    const auto multiply = [=, &operands] {
      const auto [m, k, n] = int_shape(operands);
      const float one = 1;
      const float zero = 0;
      if (sgemv) {
        const bool is_b = sgemv->matrix_is_b;
        checked_call(library, "cublasSgemv_v2", handle, is_b ? 0 : 1, sgemv->cols, sgemv->rows,
                     &one, (is_b ? b : a).get(), sgemv->cols, (is_b ? a : b).get(), 1, &zero,
                     c.get(), 1);
      } else {
        checked_call(library, "cublasSgemm_v2", handle, 0, 0, n, m, k, &one, b.get(), n, a.get(), k,
                     &zero, c.get(), n);
      }
      checked_call(cuda, "cudaDeviceSynchronize");
    };
    const auto result = [=, &operands] {
      Matrix matrix = poisoned_product(operands);
      checked_call(cuda, "cudaMemcpy", matrix.values.data(), c.get(), bytes_of(matrix.values),
                   to_host);
      return matrix;
    };
    return Contender{.version = version, .multiply = multiply, .result = result};
  });
}
