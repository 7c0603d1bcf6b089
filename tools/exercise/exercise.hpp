// What an exercise consists of. To add one, see CONTRIBUTING.md.
#pragma once

#include <variant>

#include "support/support.hpp"

namespace cltour::exercise {

struct Input {
  template <typename T>
  explicit Input(const std::vector<T>& values) : bytes(bytes_of(values)) {
    std::memcpy(bytes.data(), values.data(), bytes.size());
  }
  std::vector<unsigned char> bytes;
};

/// Floats that start poisoned or, for counters, uints that start at 0.
struct Output {
  bool counters = false;
  bool any_order = false;
};

/// A uint that starts at 0, and must end as the number of the output's elements.
struct OutputCount {};

/// Local memory, in floats for each item of a group.
struct LocalFloats {
  std::size_t per_item = 1;
};

/// A 2-D image with a byte for each of red, green, blue and alpha.
struct InputImage {
  std::size_t width = 0, height = 0;
  std::vector<cl_uchar> channels;
};

using Argument = std::variant<Input, InputImage, Output, OutputCount, LocalFloats, cl_uint>;

/// A sum that knows how far rounding can move it, in whatever order it is added up.
struct Expected {
  double value = 0;
  double magnitude = 0;
  double terms = 0;
  double constant_error = 0;  ///< How far off a constant in the kernel may be, as a fraction of it.

  void add(double term) {
    value += term;
    magnitude += std::abs(term);
    ++terms;
  }
  bool matches(double actual) const {
    return std::abs(actual - value) <= ((terms + 4) * unit_roundoff + constant_error) * magnitude;
  }
};

/// What a typical mistake gives instead, and what to tell the reader then.
struct WrongAnswer {
  std::vector<Expected> values;
  std::string cause;
};

struct Case {
  std::string name;
  std::vector<Argument> arguments;
  Size items;  ///< Before it is rounded up to whole groups.
  Size local;
  std::vector<Expected> expected;
  std::size_t columns = 0;  ///< Of the output; 0 if it is no matrix.
  std::size_t offset = 0;
  /// Who should write an element. By default, the work-item in the same place.
  std::function<std::string(std::size_t)> owner;
  std::vector<WrongAnswer> wrong_answers;

  std::size_t groups() const { return product(round_up(items, local)) / product(local); }
};

struct Fault {
  std::string what;  ///< Empty if nothing is wrong.
  std::string details;
  std::string cause;
  bool cause_is_guess = false;  ///< What the checker or Oclgrind saw then explains it better.
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fault, what, details, cause, cause_is_guess)

/// The reader writes a kernel, or repairs a host program.
enum class Subject { kernel, host };

struct Exercise {
  int number = 0;  ///< It orders the exercises of one lesson.
  std::string name;
  std::string goal;
  std::string lesson;
  Subject subject = Subject::kernel;
  std::vector<std::string> parameters;
  std::vector<Size> sizes;  ///< One case, or one run of a host program, is made from each.
  Case (*make_case)(const Size&) = nullptr;
  std::vector<std::string> hints;
  bool uses_local_memory = false;
  /// Where right results are not enough: whether the kernel gets them in the way that was asked.
  Fault (*check_method)(const cl::Program&, const cl::CommandQueue&) = nullptr;
  bool must_release_everything = false;

  std::string file_name() const { return name + (subject == Subject::host ? ".cpp" : ".cl"); }
};

/// Has the folders start and solutions, as kernels/exercises has for the kernels.
inline std::filesystem::path host_programs() {
  return data_folder("tools/exercise/programs");
}

/// In order.
inline std::vector<Exercise>& all_exercises() {
  static std::vector<Exercise> exercises;
  return exercises;
}

/// Defining one of these adds an exercise.
struct Registration {
  explicit Registration(Exercise exercise) {
    all_exercises().push_back(std::move(exercise));
    std::ranges::sort(all_exercises(), {},
                      [](const Exercise& one) { return std::tie(one.lesson, one.number); });
  }
};

/// Builds other source with the context and options of the reader's program.
inline cl::Program build_like(const cl::Program& answer, const std::string& source) {
  cl::Program program(answer.getInfo<CL_PROGRAM_CONTEXT>(), source);
  program.build(answer.getBuildInfo<CL_PROGRAM_BUILD_OPTIONS>()[0].second.c_str());
  return program;
}

inline Expected exactly(double value) {
  return {value};
}

inline cl_uint as_uint(std::size_t value) {
  return static_cast<cl_uint>(value);
}

}  // namespace cltour::exercise
