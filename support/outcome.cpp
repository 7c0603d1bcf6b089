#include "support/outcome.hpp"

#include <cstdio>
#include <new>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "support/console.hpp"
#include "support/system.hpp"

namespace cltour {
namespace {

Error current_error() {
  try {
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

}  // namespace

int conclude(const Verdict& verdict, Json::Object members) {
  say("\n{} {}", verdict.correct ? paint("Verified:", Colour::green) : paint("WRONG:", Colour::red),
      verdict.text);
  members.emplace_back("correct", verdict.correct);
  members.emplace_back("verdict", verdict.text);
  print_json(members);
  return verdict.correct ? 0 : static_cast<int>(Failure::wrong_result);
}

int conclude(const cl::Device& device, const Verdict& verdict, Json::Object members) {
  members.emplace(members.begin(), "device", device_name(device));
  return conclude(verdict, std::move(members));
}

void print_json(const Json& document) {
  if (json_output()) write_standard_output(document.dump());
}

int report_failure() {
  const Error error = current_error();
  std::fprintf(stderr, "error: %s\n", error.what());
  if (json_output()) {
    std::fputs(Json(Json::Object{{"correct", false}, {"error", error.what()}}).dump().c_str(),
               stdout);
  }
  return static_cast<int>(error.failure());
}

}  // namespace cltour
