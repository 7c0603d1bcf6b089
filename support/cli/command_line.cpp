#include "support/cli/command_line.hpp"

#include <CLI/CLI.hpp>

#include <cstdlib>

#include "support/cli/file_guard.hpp"
#include "support/cli/sizes.hpp"
#include "support/os/system.hpp"
#include "support/report/console.hpp"
#include "support/report/text.hpp"

namespace cltour {

std::filesystem::path CommonOptions::kernel_folder() const {
  const char* from_environment = std::getenv("CLTOUR_KERNEL_DIR");
  std::filesystem::path folder = kernel_dir;
  if (folder.empty() && from_environment) folder = from_environment;
  return folder.empty() ? data_folder("kernels") : folder;
}

std::filesystem::path CommonOptions::kernel(const std::string& name) const {
  const std::filesystem::path folder = kernel_folder();
  if (!std::filesystem::exists(folder / name)) {
    throw bad_input(
        "there is no {} in {}. Point --kernel-dir or CLTOUR_KERNEL_DIR at a copy of the tour's "
        "kernels folder",
        name, folder.string());
  }
  return folder / name;
}

CommandLine::CommandLine(const std::string& program, const std::string& summary,
                         const std::vector<std::string>& examples)
    : app_(std::make_unique<CLI::App>(summary, program)) {
  app_->set_version_flag("--version", program + " " CLTOUR_VERSION);
  app_->footer("Examples:\n  " + join(examples, "\n  "));
  app_->get_formatter()->column_width(28);
  app_->option_defaults()->take_last();
  // run_with_report has seen it already.
  app_->add_flag("--json")->description("Print one JSON document, and nothing else");
}

CommandLine::~CommandLine() = default;

void CommandLine::common(CommonOptions& options, Draws draws) {
  common_ = &options;
  text("--device", "SEL", options.device,
       "An index from cltour-devices, cpu, gpu, or part of a name");
  text("--kernel-dir", "DIR", options.kernel_dir, "Load the kernels from this folder");
  if (draws != Draws::nothing) output("--svg", options.svg, "Save the picture");
  if (draws == Draws::timeline) {
    output("--trace", options.trace, "Save the commands in Chrome's trace format");
  }
}

void CommandLine::flag(const std::string& names, bool& value, const std::string& help) {
  app_->add_flag(names, value, help);
}

void CommandLine::text(const std::string& names, const std::string& placeholder, std::string& value,
                       const std::string& help) {
  custom(
      names, placeholder, [&value](const std::string& given) { value = given; }, help);
}

void CommandLine::input(const std::string& names, std::string& file, const std::string& help) {
  text(names, "FILE", file, help);
  inputs_.emplace_back(names, &file);
}

void CommandLine::output(const std::string& names, std::string& file, const std::string& help) {
  text(names, "FILE", file, help);
  outputs_.emplace_back(names, &file);
}

void CommandLine::list(const std::string& names, std::vector<std::string>& values,
                       const std::string& help) {
  app_->add_option(names, values, help)->type_name("")->take_all();
}

void CommandLine::repeated(const std::string& names, const std::string& placeholder,
                           std::vector<std::string>& values, const std::string& help) {
  app_->add_option(names, values, help)
      ->type_name(placeholder)
      ->allow_extra_args(false)
      ->take_all();
}

void CommandLine::pair(const std::string& names, const std::string& placeholder,
                       std::pair<std::string, std::string>& values, const std::string& help) {
  app_->add_option(names, values, help)->type_name(placeholder);
}

void CommandLine::choice(const std::string& names, std::string& value,
                         const std::vector<std::string>& choices, const std::string& help) {
  const auto read = [&value, choices](const std::string& given) {
    if (std::find(choices.begin(), choices.end(), given) == choices.end()) {
      throw bad_input("'{}' is not one of: {}", given, join(choices, ", "));
    }
    value = given;
  };
  custom(names, "NAME", read, fmt::format("{}: {}", help, join(choices, ", ")));
}

void CommandLine::count(const std::string& names, std::size_t& value, const std::string& help,
                        std::size_t most) {
  const auto read = [&value, most](const std::string& given) {
    value = parse_number(given, 1, most);
  };
  custom(names, "N", read, value == 0 ? help : fmt::format("{} (default {})", help, value));
}

void CommandLine::size(const std::string& names, Size& value, const std::string& help) {
  custom(
      names, "SIZE", [&value](const std::string& given) { value = parse_size(given); }, help);
}

void CommandLine::position(const std::string& names, Size& value, const std::string& help) {
  custom(
      names, "ID", [&value](const std::string& given) { value = parse_position(given); }, help);
}

void CommandLine::custom(const std::string& names, const std::string& placeholder,
                         const std::function<void(const std::string&)>& read,
                         const std::string& help) {
  const auto read_or_explain = [names, read](const std::string& given) {
    try {
      read(given);
    } catch (const Error& error) {
      throw Error(error.failure(), fmt::format("{}: {}", names, error.what()));
    }
  };
  app_->add_option_function<std::string>(names, read_or_explain, help)->type_name(placeholder);
}

void CommandLine::hide(const std::string& name) {
  app_->get_option(name)->group("");
}

void CommandLine::parse(int argc, const char* const* argv) {
  try {
    app_->parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    std::exit(app_->exit(help_or_version));
  } catch (const CLI::ParseError& error) {
    throw bad_input("{}. See {} --help", error.what(), app_->get_name());
  }
  guard_files();
}

void CommandLine::guard_files() const {
  for (const auto& [option, file] : outputs_) declare_output(option, *file);
  if (!has_outputs()) return;
  for (const auto& [option, file] : inputs_) protect_input("the input of " + option, *file);
  protect_input("standard input", "/dev/stdin");
  protect_input("this program", executable_path());
  protect_kernel_folder((common_ ? *common_ : CommonOptions()).kernel_folder());
}

}  // namespace cltour
