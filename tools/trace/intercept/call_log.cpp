// --calls: each call as a line of text. The type and name of a parameter say how to show it.
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "tracer.hpp"

namespace cltour::trace {
namespace {

struct Constant {
  std::string_view name;
  std::int64_t value;
};

// The build writes them from cl.h: the error codes, the names of queries and such, and the flags.
constexpr Constant constants[] = {
    {"CL_SUCCESS", CL_SUCCESS},
#include "constants.def"
};

constexpr std::pair<std::string_view, std::string_view> prefixes_of_flags[] = {
    {"mem_flags", "CL_MEM_"},
    {"cl_map_flags", "CL_MAP_"},
    {"migration_flags", "CL_MIGRATE_"},
    {"cl_device_type", "CL_DEVICE_TYPE_"},
    {"cl_command_queue_properties", "CL_QUEUE_"}};

bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string constant(std::int64_t value, std::string_view prefix = {}) {
  for (const Constant& one : constants) {
    if (one.value == value && one.name.starts_with(prefix)) return std::string(one.name);
  }
  return value < 0 ? std::to_string(value) : fmt::format("{:#x}", value);
}

std::string flags(Word bits, std::string_view prefix) {
  if (bits == CL_DEVICE_TYPE_ALL) return "CL_DEVICE_TYPE_ALL";
  std::string text;
  for (; bits != 0; bits &= bits - 1)
    text += "|" + constant(static_cast<std::int64_t>(bits & -bits), prefix);
  return text.empty() ? "0" : text.substr(1);
}

std::string address(Word pointer) {
  return pointer ? fmt::format("{:#x}", pointer) : "NULL";
}

std::string list(Word pointer, Word count, bool of_handles) {
  constexpr Word most = 4;
  std::string text;
  for (Word i = 0; i < std::min(count, most); ++i) {
    const Word item = from_word<const size_t*>(pointer)[i];
    text += (i ? ", " : "") + (of_handles ? address(item) : std::to_string(item));
  }
  return "{" + text + (count > most ? ", ...}" : "}");
}

std::string kernel_name(Word kernel) {
  return with_tracer([&](Tracer& tracer) {
    const auto found = tracer.kernel_names.find(kernel);
    return found == tracer.kernel_names.end() ? "" : " " + found->second;
  });
}

// Only a kernel that the runtime has just accepted is safe to ask.
void learn_kernel_name(const Call& call) {
  const std::string_view function = call.function.name;
  const Word kernel = function == "clCreateKernel" ? call.result : call.get("kernel");
  if (!kernel || function == "clReleaseKernel") return;
  const std::string name =
      TEXT(clGetKernelInfo, from_word<cl_kernel>(kernel), CL_KERNEL_FUNCTION_NAME);
  with_tracer([&](Tracer& tracer) { tracer.kernel_names[kernel] = name; });
}

std::string properties(const Word* list) {
  std::string text;
  for (; *list != 0; list += 2) {
    text += fmt::format("{}, {}, ", constant(static_cast<std::int64_t>(list[0])),
                        list[0] == CL_QUEUE_PROPERTIES ? flags(list[1], "CL_QUEUE_")
                                                       : fmt::format("{:#x}", list[1]));
  }
  return "{" + text + "0}";
}

// `succeeded` says that what the call puts out is there to be read.
std::string decode(const Call& call, std::size_t index, bool succeeded) {
  const std::string_view type = call.function.parameters[index].type;
  const std::string_view name = call.function.parameters[index].name;
  const Word value = call.arguments[index];
  for (const auto& [of_type, prefix] : prefixes_of_flags) {
    if (has(type, of_type) && !has(type, "*")) return flags(value, prefix);
  }
  if (has(type, "cl_bool")) return value ? "CL_TRUE" : "CL_FALSE";
  if (name == "param_name" || name.ends_with("_mode") || name == "image_type")
    return constant(static_cast<std::int64_t>(value));
  if (name == "kernel") return address(value) + kernel_name(value);
  if (!has(type, "*")) {
    if (has(type, "cl_int")) return std::to_string(from_word<cl_int>(value));
    return has(type, "size_t") || has(type, "cl_uint") || name.ends_with("_type")
               ? std::to_string(value)
               : address(value);
  }
  if (value == 0) return "NULL";
  if (type.ends_with("const char * "))
    return fmt::format("{:?}", std::string_view(from_word<const char*>(value)).substr(0, 200));
  if (name == "properties" && has(type, "const") && !has(type, "partition"))
    return properties(from_word<const Word*>(value));
  if (has(name, "_work_")) return list(value, std::min<Word>(call.get("work_dim"), 3), false);
  if (name == "region" || name.ends_with("origin")) return list(value, 3, false);
  if (name.ends_with("_list") && has(type, "const cl_"))
    return list(value, call.arguments[index - 1], true);
  if (name == "event" && succeeded) return list(value, 1, true);
  if (name == "image_format") {
    const auto* format = from_word<const cl_image_format*>(value);
    return fmt::format("{{{}, {}}}", constant(format->image_channel_order),
                       constant(format->image_channel_data_type));
  }
  // An argument's type is not known, so these are its bits.
  if (name == "arg_value" && call.find("arg_size") && call.get("arg_size") <= sizeof(Word)) {
    Word bits = 0;
    std::memcpy(&bits, from_word<const void*>(value), call.get("arg_size"));
    return fmt::format("{{{:#x}}}", bits);
  }
  return address(value);
}

std::string describe(const Call& call, bool succeeded) {
  std::string text;
  for (std::size_t i = 0; i < call.function.parameters.size(); ++i) {
    const std::string_view name = call.function.parameters[i].name;
    if (name != "errcode_ret")
      text += fmt::format("{}{}={}", i ? ", " : "", name, decode(call, i, succeeded));
  }
  return fmt::format("[{}] {}({})", gettid(), call.function.name, text);
}

// Where the launcher finds the call that this thread was in, should it never return.
OpenCall& open_call() {
  thread_local std::pair<const Tracer*, OpenCall*> mine;
  return *with_tracer([](Tracer& tracer) {
    if (mine.first != &tracer) mine = {&tracer, &tracer.add<OpenCall>()};
    return mine.second;
  });
}

// One write keeps the threads' lines apart, and leaves the program's own stream alone. If the log's
// reader has gone, the SIGPIPE is ours, and must not end the program.
void write_line(const std::string& line) {
  sigset_t broken_pipe, before;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
  const timespec at_once{};
  if (write(STDERR_FILENO, line.data(), line.size()) < 0 && errno == EPIPE)
    sigtimedwait(&broken_pipe, nullptr, &at_once);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

}  // namespace

void handle_and_log(Call& call) {
  const Call asked = call;  // The handler may change the arguments.
  cl_int own_status = CL_SUCCESS;
  const bool has_status = call.find("errcode_ret") != nullptr;
  if (has_status && !call.get("errcode_ret")) call.set("errcode_ret", &own_status);

  auto& text = open_call().text;
  const auto outer = text;  // A callback's calls are inside another.
  text[describe(asked, false).copy(text.data(), text.size() - 1)] = 0;
  call.function.handler(call);
  text = outer;

  const std::string_view name = call.function.name;
  const cl_int status = has_status ? *call.get<cl_int*>("errcode_ret") : call.status();
  if (status == CL_SUCCESS) learn_kernel_name(call);
  std::string result = constant(status);
  if (has_status) result = address(call.result) + ", " + result;
  if (name == "clSVMAlloc" || has(name, "FunctionAddress")) result = address(call.result);
  const std::string line = fmt::format("{} = {}\n", describe(asked, status == CL_SUCCESS), result);
  write_line(line);
}

}  // namespace cltour::trace
