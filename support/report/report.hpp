// All that a command puts on standard output: text as it goes along or, under --json, one document
// at the end. `say` is for the text, `add` is for the document, and `show` is for both.
#pragma once

#include <fmt/format.h>
#include <CL/opencl.hpp>

#include <string>
#include <string_view>
#include <utility>

#include "support/report/json.hpp"
#include "support/report/table.hpp"
#include "support/verify/verify.hpp"

namespace cltour {

class Report {
 public:
  /// For JSON, it takes standard output for itself. Whatever else is printed there, by a kernel, a
  /// driver or a child process, goes to standard error instead.
  explicit Report(bool as_json);
  Report(const Report&) = delete;
  Report& operator=(const Report&) = delete;

  bool is_json() const { return json_descriptor_ >= 0; }
  /// Where the document goes, or -1. A signal handler can do no more than write to this.
  int json_descriptor() const { return json_descriptor_; }

  /// Whole lines. If they cannot be printed it throws an Error, unless the command has files to
  /// write: then it goes on, and `finish` throws.
  void say_text(std::string_view text) const;
  /// One line.
  template <typename... Args>
  void say(fmt::format_string<Args...> format, Args&&... args) const {
    say_text(fmt::format(format, std::forward<Args>(args)...) + '\n');
  }
  /// A paragraph, indented under its label.
  void say_wrapped(std::string_view prose, std::string_view label = {}) const;

  void add(const Json& members);

  /// Names the device, as each sample does first.
  void show_device(const cl::Device& device);
  void show_table(const std::string& key, const Table& table);
  /// The last line, and the keys `correct`, `verified` and `verdict`. Returns the exit status.
  int show_verdict(const Verdict& verdict);

  /// Prints the document. Throws an Error if that or anything earlier could not be printed.
  void finish();
  /// Explains the exception that is being handled, and returns the exit status for it.
  int fail();

 private:
  void print(const Json& document);

  int json_descriptor_ = -1;
  Json document_ = Json::object();
};

/// The whole of a command's main: it makes the Report, runs the command, and ends the report
/// whether that returns or throws. Then it exits, so the Report outlives any thread that has it.
[[noreturn]] void run_with_report(int argc, char** argv, int (*command)(int, char**, Report&));

}  // namespace cltour
