#include "support/report/report.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <new>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "support/cli/file_guard.hpp"
#include "support/os/output.hpp"
#include "support/report/console.hpp"
#include "support/report/text.hpp"

namespace cltour {
namespace {

Error current_error() {
  try {
    throw;
  } catch (const BrokenPipe&) {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const cl::Error& error) {
    return {Failure::system, describe(error)};
  } catch (const std::bad_alloc&) {
    return {Failure::system, "the host is out of memory: try a smaller size"};
  } catch (const std::exception& error) {
    return {Failure::system, error.what()};
  }
}

std::string label_of(const Verdict& verdict) {
  if (!verdict.correct) return paint("WRONG:", Colour::red);
  if (!verdict.conclusive) return paint("Inconclusive:", Colour::yellow);
  return verdict.slow ? paint("Slow:", Colour::yellow) : paint("Verified:", Colour::green);
}

}  // namespace

Report::Report(bool as_json) {
  if (!as_json) return;
  json_descriptor_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  dup2(STDERR_FILENO, STDOUT_FILENO);
}

void Report::say_text(std::string_view text) const {
  if (!is_json()) write_standard_output(text);
  if (!has_outputs()) check_standard_streams();
}

void Report::say_wrapped(std::string_view prose, std::string_view label) const {
  say_text(wrap(prose, label));
}

void Report::add(const Json& members) {
  document_.update(members);
}

void Report::show_device(const cl::Device& device) {
  say("Device: {} ({})", device_name(device), device_kind(device));
  document_["device"] = device_name(device);
}

void Report::show_table(const std::string& key, const Table& table) {
  say_text(format_table(table));
  document_[key] = to_json(table);
}

int Report::show_verdict(const Verdict& verdict) {
  say("\n{} {}", label_of(verdict), verdict.text);
  add({{"correct", correct_or_null(verdict)},
       {"verified", verdict.correct && verdict.conclusive && !verdict.slow},
       {"verdict", verdict.text}});
  return verdict.correct ? 0 : static_cast<int>(Failure::wrong_result);
}

void Report::finish() {
  print(document_);
  check_standard_streams();
}

int Report::fail() try {
  const Error error = current_error();
  write_standard_error(fmt::format("error: {}\n", error.what()));
  print({{"correct", false}, {"error", error.what()}});
  return static_cast<int>(error.failure());
} catch (const BrokenPipe&) {
  return 128 + SIGPIPE;  // Without a word, like any program whose reader has gone.
}

// Standard output is the real one only for this moment, and only once.
void Report::print(const Json& document) {
  if (!is_json()) return;
  std::fflush(stdout);
  dup2(json_descriptor_, STDOUT_FILENO);
  close(std::exchange(json_descriptor_, -1));
  write_standard_output(json_text(document));
  dup2(STDERR_FILENO, STDOUT_FILENO);
}

void run_with_report(int argc, char** argv, int (*command)(int, char**, Report&)) {
  outlive_standard_streams();
  // Looked for before the options are parsed, so that a bad one is reported in JSON too.
  char** const end = std::find(argv, argv + argc, std::string_view("--"));
  Report report(std::find(argv, end, std::string_view("--json")) != end);
  try {
    const int status = command(argc, argv, report);
    report.finish();
    std::exit(status);
  } catch (...) {
    std::exit(report.fail());
  }
}

}  // namespace cltour
