// From what the reader asked for to a launch.
#pragma once

#include "kernel.hpp"

namespace cltour::run {

/// Names and their texts, as in in=random:100 or TILE=16.
using Settings = std::map<std::string, std::string>;

/// Throws an Error unless the word has the form NAME=TEXT.
std::pair<std::string, std::string> parse_setting(const std::string& word);

struct Job {
  std::string file, kernel, options;
  std::string global, local;  ///< They may name a macro of --try.
  Size offset;
  Settings arguments;
  Settings captured;   ///< These stand in for missing arguments, and may be left unused.
  std::string device;  ///< The name of the one on which it was captured.
  ReadOptions text_files;
};

/// Reads the folder of a captured launch.
Job load_capture(const std::filesystem::path& folder);
/// Makes such a folder from what the tracer has copied out of a program.
void pack_capture(const std::filesystem::path& raw, const std::filesystem::path& folder);
cl::Device device_named(const std::string& name);

/// The job with one value for each macro.
struct Variant {
  Kernel kernel;
  Launch launch;

  /// Throws an Error if there is no such argument.
  std::size_t index_of(const std::string& name) const;
  /// What an argument holds after the launch.
  Array result(std::size_t argument, const Outcome& outcome) const;
  /// The buffers and images that the kernel may write.
  Size outputs() const;
};

/// Throws an Error, with the limit, unless the device can run groups of this size.
void check_groups(const Variant& variant);
void check_local_memory(const Launch& launch, const Kernel& kernel);

/// Prepares a job's variants, and reads each of its files only once.
class Loader {
 public:
  Loader(const Job& job, const cl::Context& context) : job_(job), context_(context) {}

  Variant prepare(const Settings& macros);
  /// Reads a file, or makes an array, as an argument of this kernel. It may choose the format.
  Array load(const Kernel& kernel, const Parameter& parameter, std::string text,
             std::vector<cl_uint>& format, std::size_t likely_rows) const;

 private:
  Value stored(const Variant& variant, const Parameter& parameter, const std::string& text);
  Value value_of(const Variant& variant, const Parameter& parameter, const std::string& text,
                 const Settings& macros);
  void set_arguments(Variant& variant, const Settings& macros);

  struct Loaded {
    std::string name;
    Element element;
    Value value;
  };

  const Job& job_;
  const cl::Context& context_;
  cl::Device device_ = context_.getInfo<CL_CONTEXT_DEVICES>()[0];
  TemporaryFolder folder_;
  std::vector<Loaded> loaded_;
};

}  // namespace cltour::run
