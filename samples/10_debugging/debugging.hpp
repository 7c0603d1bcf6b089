#pragma once

#include <string>
#include <vector>

#include "support/sample.hpp"

struct Options : cltour::CommonOptions {
  std::string name;
  bool fixed = false;
  bool in_this_process = false;
};

/// What every exhibit starts from: a queue, the kernels, and a way to check "out is twice in".
struct Lab {
  Lab(const cl::Device& chosen, const Options& options, bool with_fix);

  cl::Kernel kernel(const std::string& name) const { return cltour::make_kernel(program, name); }
  /// Fills `input`, and makes the buffers `in`, from it, and `out`, poisoned.
  void prepare(std::size_t n);
  /// Reads `out`, and compares it with `factor` times the input.
  cltour::Verdict check_out(float factor = 2) const;

  bool fixed;
  cl::Device device;
  cl::Context context;
  cl::CommandQueue queue;
  cl::Program program;
  std::vector<float> input;
  cl::Buffer in, out;
  std::string wrong_code, right_code;
};

// One of each pair runs, and the report quotes both.
#define WRONG(...)               \
  lab.wrong_code = #__VA_ARGS__; \
  if (!lab.fixed) {              \
    __VA_ARGS__;                 \
  }
#define RIGHT(...)               \
  lab.right_code = #__VA_ARGS__; \
  if (lab.fixed) {               \
    __VA_ARGS__;                 \
  }

struct Mistake {
  std::string name;
  cltour::Verdict (*make)(Lab&);
  std::string sign;  ///< How it usually shows.
  std::string cause;
  bool may_crash = false;
};

/// The three rooms of the gallery.
std::vector<Mistake> memory_mistakes();
std::vector<Mistake> argument_mistakes();
std::vector<Mistake> launch_mistakes();

Options parse_options(int argc, char** argv, const std::vector<Mistake>& gallery);
int list_gallery(const std::vector<Mistake>& gallery, const cl::Device& device,
                 const Options& options);
int report(const Mistake& mistake, const Lab& mended, const cltour::Verdict& verdict,
           const Options& options);
