// Lesson 6: kernels are compiled while the program runs, so their errors come then too.
#include "build_log.hpp"

Compiled compile(const cl::Context& context, const std::string& file, const std::string& options) {
  // try_build calls clBuildProgram and fetches the log, whether or not the build succeeds.
  Compiled compiled{file,
                    cltour::try_build(context, file, options + " " + cltour::keep_signatures)};
  // NVIDIA's compiler fails under that option if a kernel has no parameters, and blames no line.
  if (!compiled.build.succeeded && compiled.build.diagnostics.empty()) {
    compiled.build = cltour::try_build(context, file, options);
  }
  if (!compiled.build.succeeded) return compiled;

  for (const std::string& name : cltour::kernel_names(compiled.build.program)) {
    const cl::Kernel kernel(compiled.build.program, name.c_str());
    compiled.signatures.push_back(cltour::format_signature(kernel));
  }
  return compiled;
}

// Compiling is not the same as being right, so the good kernel is run as well.
cltour::Verdict run_square(const cl::Context& context, const cl::Program& program) {
  const std::vector<float> in = cltour::random_floats(100, 1);
  std::vector<float> out = cltour::poisoned(in.size());
  const cl::Buffer device_in = cltour::buffer_from(context, in);
  const cl::Buffer device_out = cltour::buffer_from(context, out);

  cl::Kernel kernel = cltour::make_kernel(program, "square");
  kernel.setArg(0, device_in);
  kernel.setArg(1, device_out);
  const cl::CommandQueue queue(context, context.getInfo<CL_CONTEXT_DEVICES>().front());
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(in.size()));
  queue.enqueueReadBuffer(device_out, CL_TRUE, 0, cltour::bytes_of(out), out.data());

  std::vector<float> expected = in;
  for (float& value : expected) value *= value;
  return cltour::compare(out, expected, 1);
}

int main(int argc, char** argv) try {
  const Options options = parse_options(argc, argv);
  setenv("CUDA_CACHE_DISABLE", "1", 0);  // NVIDIA's cache keeps a program, but not its warnings.
  const cl::Device device = cltour::select_device(options.device);
  const cl::Context context(device);

  std::vector<Compiled> files;
  for (const std::string& file : options.files) {
    files.push_back(compile(context, file, options.build_options));
  }
  if (!files.empty()) return report(device, files, judge_files(files), options);

  for (const std::string name : {"missing_semicolon.cl", "warning.cl", "good.cl"}) {
    files.push_back(compile(context, options.kernel("build_log/" + name), options.build_options));
  }
  const Compiled& good = files.back();
  cltour::Verdict verdict = judge_files({good});
  if (verdict.correct) verdict = run_square(context, good.build.program);
  if (verdict.correct) verdict.text = "the good kernel ran, and " + verdict.text;
  return report(device, files, verdict, options);
} catch (...) {
  return cltour::report_failure();
}
