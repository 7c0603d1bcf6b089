// Mistakes in a kernel's arguments. The kernel is times(in, out, int factor).
#include "debugging.hpp"

namespace {

cl::Kernel times_with_buffers(Lab& lab) {
  lab.prepare(100);
  cl::Kernel kernel = lab.kernel("times");
  cltour::set_args(kernel, lab.in, lab.out);
  return kernel;
}

cltour::Verdict run_times(const Lab& lab, const cl::Kernel& kernel) {
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, lab.input.size());
  return lab.check_out(3);
}

cltour::Verdict scalar_size(Lab& lab) {
  cl::Kernel kernel = times_with_buffers(lab);
  const std::size_t factor = 3;
  WRONG(kernel.setArg(2, factor))
  RIGHT(kernel.setArg(2, static_cast<cl_int>(factor)))
  return run_times(lab, kernel);
}

cltour::Verdict float_for_int(Lab& lab) {
  cl::Kernel kernel = times_with_buffers(lab);
  WRONG(kernel.setArg(2, 3.0F))
  RIGHT(kernel.setArg(2, cl_int{3}))
  return run_times(lab, kernel);
}

cltour::Verdict unset_argument(Lab& lab) {
  cl::Kernel kernel = times_with_buffers(lab);
  WRONG()
  RIGHT(kernel.setArg(2, cl_int{3}))
  return run_times(lab, kernel);
}

}  // namespace

std::vector<Mistake> argument_mistakes() {
  return {
      {"scalar-size", scalar_size, "CL_INVALID_ARG_SIZE",
       "setArg passes a value's bytes as they are. A size_t has 8, and the kernel's int has 4."},
      {"float-for-int", float_for_int, "results a billion times too large",
       "setArg converts nothing, and the sizes agree, so there is no error. The bits of 3.0F, read "
       "as an int, are 1077936128."},
      {"unset-argument", unset_argument, "CL_INVALID_KERNEL_ARGS",
       "Every argument must be set before a launch. The error does not say which one is missing."}};
}
