// The multiplies that are timed: ours, and other libraries'. Each of those is loaded at run time,
// so that nothing needs it to build.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cltour/gemm.hpp"
#include "support/matrix/matrix.hpp"

struct Contender {
  std::string name;
  std::string version;
  std::function<void()> multiply;  ///< Returns when C is complete.
  std::function<cltour::Matrix()> result;
  std::string peer;  ///< The other library that it is from. Empty for ours.
};

/// Each gives its sgemm, and its sgemv too if A or B is a vector; or nothing, if not installed.
std::vector<Contender> load_openblas(const cltour::Operands& operands, int threads, bool pin);
std::vector<Contender> load_mkl(const cltour::Operands& operands, int threads, bool pin);
std::vector<Contender> load_clblast(const cltour::Operands& operands,
                                    const cl::CommandQueue& queue);
std::vector<Contender> load_cublas(const cltour::Operands& operands);

/// CLBlast would release its programs from a static destructor, which crashes Oclgrind.
void clear_clblast_cache();

/// The operands and a poisoned C on the device, and a function that reads C back.
struct Views {
  cltour::MatrixView a, b, c;
};
Views upload(const cltour::Operands& operands, const cl::CommandQueue& queue);
std::function<cltour::Matrix()> reader_of(const cltour::MatrixView& c,
                                          const cl::CommandQueue& queue);
