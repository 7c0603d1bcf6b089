#include "checker.hpp"

cltour::intercept::Process* cltour::intercept::make_process() {
  return new check::Checker;
}

namespace cltour::check {

const std::string& setting(const char* variable) {
  static const auto& values = *new std::map<std::string_view, std::string>([] {
    std::map<std::string_view, std::string> all;
    for (const char* name : {twin_folder_variable, source_cache_variable, rewriter_variable,
                             library_path_variable, mode_variable})
      all[name] = std::getenv(name) ? std::getenv(name) : "";
    return all;
  }());
  return values.at(variable);
}

Checker::Checker() {
  objects.on_held = [this](const Object& object, int change) { count_held(object, change); };
}

MemoryUse Checker::as_party(const Call& call) {
  const auto site_with = [&](cl_kernel kernel) {
    const auto known = kernels.find(kernel);
    return sites.here(call.name, known == kernels.end() ? std::string_view() : known->second.name);
  };
  if (const auto* launch = dynamic_cast<const Launch*>(&call)) return {{site_with(launch->kernel)}};
  if (const auto* set = dynamic_cast<const SetKernelArg*>(&call)) {
    const Argument* argument = find_argument(set->kernel, set->arg_index);
    return {{site_with(set->kernel)}, Mode::none, argument ? argument->name : std::string_view()};
  }
  if (const auto* create = dynamic_cast<const CreateKernel*>(&call); create && create->kernel_name)
    return {{sites.here(call.name, sites.keep(create->kernel_name))}};
  return {{sites.here(call.name)}};
}

std::size_t Checker::context_number(cl_context context) {
  return contexts_.try_emplace(context, contexts_.size() + 1).first->second;
}

Argument* Checker::find_argument(cl_kernel kernel, cl_uint index) {
  const auto found = kernels.find(kernel);
  if (found == kernels.end() || index >= found->second.arguments.size()) return nullptr;
  return &found->second.arguments[index];
}

void Checker::set_pointer_argument(cl_kernel kernel, cl_uint index, std::uintptr_t pointer) {
  // Some devices take any pointer of the host's. How far the kernel goes from it is unknown.
  if (pointer && !transfers.is_shared({pointer, 1})) transfers.share({pointer, 1});
  if (Argument* argument = find_argument(kernel, index)) argument->clear();
}

std::vector<EventPtr> Checker::find_events(cl_uint count, const cl_event* list) {
  std::vector<EventPtr> found;
  for (cl_uint i = 0; list && i < count; ++i) {
    if (const EventPtr event = lookup(events, list[i])) {
      found.push_back(event);
    } else if (list[i]) {
      // It may follow any command.
      transfers.give_up_on(nullptr, "a wait for an event that is released or unknown");
      if (!objects.find(list[i])) journal.not_checked("an event that an extension made");
    }
  }
  return found;
}

}  // namespace cltour::check
