#include "support/cli/run_self.hpp"

#include "cltour/errors.hpp"
#include "support/os/system.hpp"

namespace cltour {

ChildRun run_self(const CommonOptions& common, const std::vector<std::string>& arguments,
                  const ProcessOptions& options, const std::vector<std::string>& wrapper) {
  std::vector<std::string> command = wrapper;
  command.insert(command.end(), {executable_path(), "--json"});
  if (!common.device.empty()) command.push_back("--device=" + common.device);
  if (!common.kernel_dir.empty()) command.push_back("--kernel-dir=" + common.kernel_dir);
  command.insert(command.end(), arguments.begin(), arguments.end());
  ChildRun child{run_process(command, options)};

  if (Json::accept(child.out)) child.report = Json::parse(child.out);
  if (child.exit_code > 0 && child.report.contains("error"))
    throw Error(static_cast<Failure>(child.exit_code), child.report["error"]);
  return child;
}

}  // namespace cltour
