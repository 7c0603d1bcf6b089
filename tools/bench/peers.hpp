// Other libraries' multiplies. Each is loaded at run time, so that nothing needs it to build.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "gemm/multiplier.hpp"
#include "support/matrix/matrix.hpp"

struct Contender {
  std::string name;
  std::string version;
  std::function<void()> multiply;  ///< Returns when C is complete.
  std::function<cltour::Matrix()> result;
};

/// Each gives nothing if its library is not installed.
std::optional<Contender> load_openblas(const cltour::Operands& operands, int threads, bool pin);
std::optional<Contender> load_clblast(const cltour::Operands& operands,
                                      const cl::CommandQueue& queue);
std::optional<Contender> load_cublas(const cltour::Operands& operands);

/// The operands and a poisoned C on the device, and a function that reads C back.
cltour::gemm::Buffers upload(const cltour::Operands& operands, const cl::CommandQueue& queue);
std::function<cltour::Matrix()> reader_of(const cl::Buffer& c, const cltour::Operands& operands,
                                          const cl::CommandQueue& queue);
