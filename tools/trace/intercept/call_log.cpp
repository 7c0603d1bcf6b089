// --calls: each call as a line of text. The type and name of a parameter say how to show it.
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "hooks.hpp"

namespace cltour::trace {
namespace {

struct Constant {
  std::string_view name;
  std::int64_t value;
};

constexpr Constant constants[] = {
#define NAME(constant) {#constant, constant},
#include "constants.def"
    // OpenCL 3.1's, which older headers lack.
    {"CL_DEVICE_UUID", 0x106A},
    {"CL_DRIVER_UUID", 0x106B},
    {"CL_DEVICE_LUID_VALID", 0x106C},
    {"CL_DEVICE_LUID", 0x106D},
    {"CL_DEVICE_NODE_MASK", 0x106E},
    {"CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES", 0x1073},
    {"CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT", 0x1074},
    {"CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED", 0x1075},
    {"CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS", 0x12B9},
    {"CL_DEVICE_SPIRV_EXTENSIONS", 0x12BA},
    {"CL_DEVICE_SPIRV_CAPABILITIES", 0x12BB},
};

constexpr std::pair<std::string_view, std::string_view> prefixes_of_flags[] = {
    {"mem_flags", "CL_MEM_"},
    {"cl_map_flags", "CL_MAP_"},
    {"migration_flags", "CL_MIGRATE_"},
    {"cl_device_type", "CL_DEVICE_TYPE_"},
    {"cl_command_queue_properties", "CL_QUEUE_"}};

using Arguments = std::vector<NamedArgument>;

// Null if the function has no such parameter.
const Word* find(const Arguments& arguments, std::string_view name) {
  const auto found = std::ranges::find(arguments, name, &NamedArgument::name);
  return found == arguments.end() ? nullptr : &found->value;
}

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
    const Word item = reinterpret_cast<const size_t*>(pointer)[i];
    text += (i ? ", " : "") + (of_handles ? address(item) : std::to_string(item));
  }
  return "{" + text + (count > most ? ", ...}" : "}");
}

std::string kernel_name(Word kernel) {
  return with_tracer([&](Tracer& tracer) {
    const KernelState* state = tracer.objects.find(reinterpret_cast<cl_kernel>(kernel));
    return state ? " " + state->name : "";
  });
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
std::string decode(const Arguments& arguments, std::size_t index, bool succeeded) {
  const auto& [type, name, value] = arguments[index];
  for (const auto& [of_type, prefix] : prefixes_of_flags) {
    if (has(type, of_type) && !has(type, "*")) return flags(value, prefix);
  }
  if (has(type, "cl_bool")) return value ? "CL_TRUE" : "CL_FALSE";
  if (name == "param_name" || name.ends_with("_mode") || name == "image_type")
    return constant(static_cast<std::int64_t>(value));
  if (name == "kernel") return address(value) + kernel_name(value);
  if (!has(type, "*")) {
    if (has(type, "cl_int")) return std::to_string(static_cast<cl_int>(value));
    return has(type, "size_t") || has(type, "cl_uint") || name.ends_with("_type")
               ? std::to_string(value)
               : address(value);
  }
  if (value == 0) return "NULL";
  if (type == "const char*")
    return fmt::format("{:?}",
                       std::string_view(reinterpret_cast<const char*>(value)).substr(0, 200));
  if (name == "properties" && has(type, "const") && !has(type, "partition"))
    return properties(reinterpret_cast<const Word*>(value));
  if (has(name, "_work_"))
    return list(value, std::min<Word>(*find(arguments, "work_dim"), 3), false);
  if (name == "region" || name.ends_with("origin")) return list(value, 3, false);
  if (name.ends_with("_list") && has(type, "const cl_"))
    return list(value, arguments[index - 1].value, true);
  if (name == "event" && succeeded) return list(value, 1, true);
  if (name == "image_format") {
    const auto* format = reinterpret_cast<const cl_image_format*>(value);
    return fmt::format("{{{}, {}}}", constant(format->image_channel_order),
                       constant(format->image_channel_data_type));
  }
  // An argument's type is not known, so these are its bits.
  const Word* size = find(arguments, "arg_size");
  if (name == "arg_value" && size && *size <= sizeof(Word)) {
    Word bits = 0;
    std::memcpy(&bits, reinterpret_cast<const void*>(value), *size);
    return fmt::format("{{{:#x}}}", bits);
  }
  return address(value);
}

std::string describe(const Call& call, bool succeeded) {
  const Arguments arguments = call.arguments();
  std::string text;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string_view name = arguments[i].name;
    if (name != "errcode_ret")
      text += fmt::format("{}{}={}", i ? ", " : "", name, decode(arguments, i, succeeded));
  }
  return fmt::format("[{}] {}({})", gettid(), call.name, text);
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

bool is_logging() {
  static const bool logs = number_in(log_calls_variable) != 0;
  return logs;
}

void set_open_call(std::string_view description) {
  auto& text = open_call().text;
  text[description.copy(text.data(), text.size() - 1)] = 0;
}

}  // namespace

void CallLog::before(const Call& call) {
  if (!is_logging()) return;
  outer_call_ = open_call().text.data();
  set_open_call(describe(call, false));
}

void CallLog::write(const Call& call, std::optional<const void*> result) const {
  if (!is_logging()) return;
  set_open_call(outer_call_);
  std::string outcome = result ? address(address_of(*result)) : constant(call.status);
  if (find(call.arguments(), "errcode_ret")) outcome += ", " + constant(call.status);
  write_line(fmt::format("{} = {}\n", describe(call, call.status == CL_SUCCESS), outcome));
}

}  // namespace cltour::trace
