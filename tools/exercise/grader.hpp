// Grading: two child processes run the kernel, and the parent puts their findings together.
#pragma once

#include "exercise.hpp"

namespace cltour::exercise {

/// A signalling NaN, so that even adding to it leaves a trace.
constexpr std::uint32_t unwritten_bits = 0x7F80DEAD;

enum class Cell : char { right = '.', wrong = 'X', unwritten = '?' };

struct Outcome {
  Case test;
  std::vector<double> values;
  std::vector<Cell> cells;
  bool wrote_outside = false;
  bool changed_input = false;

  std::size_t count(Cell kind) const { return std::ranges::count(cells, kind); }
  bool right() const {
    return count(Cell::right) == cells.size() && !wrote_outside && !changed_input;
  }
};

struct Fault {
  std::string what;  ///< Empty if nothing is wrong.
  std::string details;
  std::string cause;
  bool cause_is_guess = false;  ///< What Oclgrind saw is then the better explanation.
};

/// For one launch. It does not count compiling, nor the time that other programs take from us.
constexpr double time_limit_s = 10;

// In the children.

/// With `margins`, every buffer has sentinels on both sides. Oclgrind needs them exact instead.
Outcome run_case(const Case& test, const cl::CommandQueue& queue, cl::Kernel& kernel, bool margins);
Fault check_signature(const Exercise& exercise, const cl::Kernel& kernel);
/// Leaves garbage in the device's local memory, where a fresh process would often find zeros.
void spoil_local_memory(const cl::CommandQueue& queue);
Fault diagnose(const std::vector<Outcome>& outcomes);
/// Keeps `result_file` up to date, so that after a crash it says which case was running.
void grade_here(const Exercise& exercise, const std::string& file, const std::string& device_wanted,
                const std::string& result_file);

// In the parent.

/// The first error in Oclgrind's log.
Fault read_oclgrind_log(std::string_view log);

struct Grade {
  Fault fault;
  std::string device;
  std::string printed;  ///< By the kernel's printf.
  std::string not_checked;
  bool ran_every_size = true;
};
Grade grade(const Exercise& exercise, const std::filesystem::path& file, const std::string& device);

}  // namespace cltour::exercise
