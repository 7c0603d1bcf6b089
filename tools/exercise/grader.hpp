// Grading: child processes run the reader's code, and the parent puts their findings together.
#pragma once

#include "exercise.hpp"
#include "support/verify/oclgrind_log.hpp"

namespace cltour::exercise {

/// A signalling NaN, so that even adding to it leaves a trace.
constexpr std::uint32_t unwritten_bits = 0x7F80DEAD;

enum class Cell : char { right = '.', wrong = 'X', unwritten = '?' };

struct Outcome {
  Case test;
  std::vector<double> values;
  std::vector<Cell> cells;
  std::size_t reads = 0;  ///< The commands that fetched the buffers.
  bool changed_input = false;
  std::optional<cl_uint> wrong_count;  ///< What an OutputCount held instead.

  std::size_t count(Cell kind) const { return std::ranges::count(cells, kind); }
  bool right() const {
    return count(Cell::right) == cells.size() && !changed_input && !wrong_count;
  }
};

struct Submission {
  std::filesystem::path file;
  std::string device;  ///< As --device takes it.
  /// For one launch of a kernel, without the time that other programs take from us; or for one run
  /// of a host program.
  std::size_t time_limit_s = 0;
  bool interleaves = false;  ///< Only in the child that runs interleaved_kernel.
};

/// For what the reader's code cannot hold up, such as a build. It allows for a very busy machine.
constexpr std::size_t overhead_limit_s = 300;
/// How a child exits when its kernel runs past the time limit.
constexpr int out_of_time = 124;

// In the children.

/// Past a time limit other than 0, the process exits with out_of_time.
Outcome run_case(const Case& test, const cl::CommandQueue& queue, cl::Kernel& kernel,
                 std::size_t time_limit_s);
/// Leaves garbage in the device's local memory, where a fresh process would often find zeros.
void poison_local_memory(const cl::CommandQueue& queue);
constexpr std::string_view unset_local_memory =
    "local memory that was never set. It starts as garbage, even if only atomics touch it.";
Fault diagnose(const std::vector<Outcome>& outcomes);
/// One of two work-groups, or else of one.
Case case_to_interleave(const Exercise& exercise);
/// The program's kernel, rebuilt so that other work-items come between any two of an item's
/// atomics. It is for one launch of that case on Oclgrind with two threads. If it would never end,
/// it traps.
cl::Kernel interleaved_kernel(const Exercise& exercise, const cl::Program& program);
/// Keeps `result_file` up to date, so that after a crash it says which case was running.
void grade_here(const Exercise& exercise, const Submission& submission,
                const std::string& result_file);

// In the parent.

Fault diagnose(const OclgrindError& error);
/// `report` is what cltour-check found inside the launch of that case.
Fault diagnose(const Json& report, const Case& test);

using Command = std::vector<std::string>;
/// The start of a command that runs a program under the cltour-check beside the grader.
Command under_checker(const std::filesystem::path& report_file);
/// A sentence on what that report leaves open about the launches of a kernel, or nothing.
std::string unchecked_launches(const Json& report, const std::string& kernel);

struct Grade {
  Fault fault;
  std::string device;
  std::string printed;  ///< By the reader's printf.
  std::string not_checked;
  bool ran_every_size = true;
};
Grade grade_kernel(const Exercise& exercise, const Submission& submission);
Grade grade_host(const Exercise& exercise, const Submission& submission);

/// The start of what the reader's code printed.
std::string first_lines(std::string_view text);

}  // namespace cltour::exercise
