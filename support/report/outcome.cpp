#include "support/report/outcome.hpp"

#include <csignal>
#include <cstdio>
#include <new>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "support/os/output.hpp"
#include "support/report/console.hpp"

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

std::string json_text(const Json& document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json correct_or_null(const Verdict& verdict) {
  if (verdict.correct && !verdict.conclusive) return nullptr;
  return verdict.correct;
}

int conclude(const Verdict& verdict, Json members) {
  say("\n{} {}", label_of(verdict), verdict.text);
  members["correct"] = correct_or_null(verdict);
  members["verified"] = verdict.correct && verdict.conclusive && !verdict.slow;
  members["verdict"] = verdict.text;
  print_json(members);
  return verdict.correct ? 0 : static_cast<int>(Failure::wrong_result);
}

int conclude(const cl::Device& device, const Verdict& verdict, const Json& members) {
  Json document = {{"device", device_name(device)}};
  document.update(members);
  return conclude(verdict, std::move(document));
}

void print_json(const Json& document) {
  if (json_output) write_standard_output(json_text(document));
  check_standard_streams();
}

int report_failure() try {
  const Error error = current_error();
  std::fprintf(stderr, "error: %s\n", error.what());
  if (json_output) {
    std::fputs(json_text({{"correct", false}, {"error", error.what()}}).c_str(), stdout);
  }
  return static_cast<int>(error.failure());
} catch (const BrokenPipe&) {
  return 128 + SIGPIPE;  // Without a word, like any program whose reader has gone.
}

}  // namespace cltour
