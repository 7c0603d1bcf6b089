#include "job.hpp"

#include <numeric>
#include <regex>

#include "images.hpp"

namespace cltour::run {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_items = std::size_t{1} << 32;

// In a size, a macro stands between the signs x, which would be a part of its name anywhere else.
Size parse_size_with(std::string text, const Settings& macros) {
  for (const auto& [name, value] : macros)
    text = std::regex_replace(text, std::regex("(^|[x,])" + name + "(?=$|[x,])"), "$01" + value);
  return parse_size(text);
}

std::string options_with(std::string options, const Settings& macros) {
  for (const auto& [name, value] : macros) {
    options =
        std::regex_replace(options, std::regex(R"((^|\s)-D\s*)" + name + R"((=\S*)?(?=\s|$))"), "");
    options += fmt::format(" -D {}={}", name, value);
  }
  return options;
}

std::string example_for(const Parameter& parameter, const std::string& global) {
  const std::string recipe = parameter.may_write ? "zeros:" : "random:";
  if (parameter.kind == Kind::buffer) return recipe + global;
  if (parameter.kind == Kind::image)
    return recipe + (parameter.dimensions == 2 ? "256x256" : "32x32x32");
  if (parameter.kind == Kind::local) return "group";
  if (parameter.kind == Kind::sampler) return "nearest";
  const bool is_count = parameter.element.numbers.size() == 1 &&
                        parameter.element.type_at(0).kind != 'f' && parameter.element.size >= 4;
  return is_count ? global.substr(0, global.find('x')) : "1";
}

// The kernel's signature, and a command to start from.
std::string usage_of(const Job& job, const Variant& variant) {
  const Kernel& kernel = variant.kernel;
  const Launch& launch = variant.launch;
  const Size global = launch.global.empty() ? Size{1024} : launch.global;
  std::string command = fmt::format("cltour-run {} {} --global {}", shell_word(job.file),
                                    kernel.name, format_size(global));
  if (!launch.local.empty()) {
    command += " --local " + format_size(launch.local);
  } else if (std::ranges::count(kernel.parameters, Kind::local, &Parameter::kind) > 0) {
    Size local(global.size(), 1);
    local[0] = std::gcd<std::size_t>(global[0], 64);
    command += " --local " + format_size(local);
  }
  if (!launch.options.empty())
    command += " --options=" + shell_word(std::string(trim(launch.options)));
  for (const Parameter& parameter : kernel.parameters)
    command += fmt::format(" {}={}", parameter.name, example_for(parameter, format_size(global)));
  return fmt::format("\n\n  {}\n\nA command to start from, whose sizes are guesses:\n\n  {}",
                     kernel.signature(), command);
}

}  // namespace

std::pair<std::string, std::string> parse_setting(const std::string& word) {
  const std::size_t sign = word.find('=');
  const std::string name = word.substr(0, sign);
  const bool is_name =
      name.size() < 1000 && std::regex_match(name, std::regex(R"((\w|[^\x00-\x7F])+)"));
  if (sign == std::string::npos || !is_name || sign + 1 == word.size())
    throw bad_input("'{}' is not of the form NAME=VALUE", shortened(word));
  return {name, word.substr(sign + 1)};
}

std::size_t Variant::index_of(const std::string& name) const {
  const auto found = std::ranges::find(kernel.parameters, name, &Parameter::name);
  if (found == kernel.parameters.end()) throw bad_input("the kernel has no argument '{}'", name);
  return found - kernel.parameters.begin();
}

Array Variant::result(std::size_t argument, const Outcome& outcome) const {
  argument = launch.owner_of(argument);
  const Value& value = launch.values[argument];
  const fs::path file =
      value.is_written ? outcome.folder->path() / std::to_string(argument) : fs::path(value.file);
  return {value.kind == Kind::image ? pixel_of(value.format) : kernel.parameters[argument].element,
          read_bytes(file, largest_array_mib), value.shape};
}

Size Variant::outputs() const {
  Size arguments;
  for (std::size_t i = 0; i < launch.values.size(); ++i) {
    if (kernel.parameters[i].may_write && launch.values[i].kind != Kind::value)
      arguments.push_back(i);
  }
  return arguments;
}

void check_groups(const Variant& variant) {
  const auto& [kernel, launch] = variant;
  const Size required = kernel.required_group(launch.global.size());
  if (!required.empty() && launch.local != required)
    throw bad_input("the kernel requires groups of {}: leave --local out", format_size(required));
  for (const Size* size : {&launch.local, &launch.offset}) {
    if (!size->empty() && size->size() != launch.global.size())
      throw bad_input("{} and the global size {} differ in their number of dimensions",
                      format_size(*size), format_size(launch.global));
  }
  // From OpenCL C 2.0 on, some devices allow a smaller last group.
  const bool may_be_uneven = std::regex_search(launch.options, std::regex("-cl-std=CL[23]"));
  if (!may_be_uneven && round_up(launch.global, launch.local) != launch.global) {
    throw bad_input(
        "groups of {} do not divide the global size {}. Round it up to {}, and let the kernel "
        "guard against the extra items",
        format_size(launch.local), format_size(launch.global),
        format_size(round_up(launch.global, launch.local)));
  }
  // NVIDIA gives every kernel a limit of 256, and runs larger groups all the same.
  check_local_size(launch.local, kernel.device());
  check_local_memory(launch, kernel);
}

// Some drivers abort if there is too little.
void check_local_memory(const Launch& launch, const Kernel& kernel) {
  const cl::Device device = kernel.device();
  std::size_t local_bytes = kernel.handle.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device);
  for (const Value& value : launch.values) {
    if (value.is_per_item && launch.local.empty())
      throw bad_input("local memory for each item of a group needs --local");
    if (value.kind == Kind::local) local_bytes += launch.bytes_of(value);
  }
  if (const cl_ulong limit = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(); local_bytes > limit) {
    throw bad_input("a group needs {} of local memory, past the device's limit of {}",
                    format_bytes(local_bytes), format_bytes(limit));
  }
}

Array Loader::load(const Kernel& kernel, const Parameter& parameter, std::string text,
                   std::vector<cl_uint>& format, std::size_t likely_rows) const {
  const auto prefix = [&] { return text.substr(0, text.find(':')); };
  if (parameter.kind == Kind::image && !parse_image_format(prefix()).empty()) {
    format = parse_image_format(prefix());
    text.erase(0, prefix().size() + 1);
  }
  const bool is_recipe =
      contains(text, ":") && is_one_of(prefix(), {"zeros", "ones", "iota", "random"});
  if (!is_recipe) {
    if (std::error_code absent; !fs::exists(text, absent))
      throw bad_input("there is no such file. Give one, or zeros:N, ones:N, iota:N or random:N");
    protect_input("the argument " + parameter.name, text);
    if (parameter.kind == Kind::image && is_picture_file(text))
      return read_picture_as(text, device_, kernel, parameter.name, format);
  }
  if (parameter.kind == Kind::image && format.empty())
    format = usual_format(kernel, parameter.name, 32);
  const Element element = parameter.kind == Kind::image ? pixel_of(format) : parameter.element;
  if (!is_recipe) {
    ReadOptions options = job_.text_files;
    options.rows = likely_rows;
    return read_array(text, element, options);
  }
  const Size shape = parse_size(text.substr(prefix().size() + 1));
  check_buffers_fit({static_cast<double>(product(shape)) * static_cast<double>(element.size)},
                    device_, "it");
  const auto position = static_cast<std::uint32_t>(&parameter - kernel.parameters.data());
  return make_array(prefix(), shape, element, position);
}

// The bytes of a value, a buffer or an image go to a file.
Value Loader::stored(const Variant& variant, const Parameter& parameter, const std::string& text) {
  Value value{parameter.kind, folder_.path() / std::to_string(loaded_.size())};
  Array array;
  if (parameter.kind == Kind::value) {
    array = text.ends_with(".npy") ? load(variant.kernel, parameter, text, value.format, 1)
                                   : parse_numbers(text, parameter.element);
    if (array.bytes.size() != parameter.element.size)
      throw bad_input("it must hold just one element");
  } else if (parameter.kind == Kind::buffer && text == "null") {
    value.kind = Kind::value;
    array.bytes.resize(sizeof(cl_mem));
  } else {
    array = load(variant.kernel, parameter, text, value.format, product(variant.launch.global));
  }
  if (parameter.kind == Kind::image && array.shape.size() != parameter.dimensions)
    throw bad_input("{} pixels do not make an image of {} dimensions", format_size(array.shape),
                    parameter.dimensions);
  replace_file(value.file, array.bytes);
  value.size = array.bytes.size();
  value.shape = array.shape;
  return value;
}

Value Loader::value_of(const Variant& variant, const Parameter& parameter, const std::string& text,
                       const Settings& macros) {
  const Kind kind = parameter.kind;
  if (kind == Kind::other) throw bad_input("an argument of this type cannot be given");
  if (kind == Kind::sampler) return {.kind = kind, .format = parse_sampler(text)};
  if (kind == Kind::local) {
    const std::size_t count =
        text == "group" ? 1 : std::min(product(parse_size_with(text, macros)), max_extent);
    return {.kind = kind, .size = count * parameter.element.size, .is_per_item = text == "group"};
  }
  if (kind == Kind::buffer && text.starts_with("same:"))
    return {.kind = Kind::same, .same_as = variant.index_of(text.substr(5))};
  for (const Loaded& one : loaded_) {
    if (one.name == parameter.name && one.element == parameter.element) return one.value;
  }
  loaded_.push_back({parameter.name, parameter.element, stored(variant, parameter, text)});
  return loaded_.back().value;
}

void Loader::set_arguments(Variant& variant, const Settings& macros) {
  const std::vector<Parameter>& parameters = variant.kernel.parameters;
  Settings texts = job_.arguments;
  for (const auto& [name, text] : texts) variant.index_of(name);
  texts.insert(job_.captured.begin(), job_.captured.end());
  std::vector<std::string> missing;
  if (job_.global.empty()) missing.emplace_back("--global");
  for (const Parameter& parameter : parameters) {
    if (!texts.contains(parameter.name)) missing.push_back(parameter.name);
  }
  if (!missing.empty()) throw bad_input("missing: {}", join(missing, ", "));

  std::vector<Value>& values = variant.launch.values;
  std::vector<double> bytes;
  for (const Parameter& parameter : parameters) {
    const std::string& text = texts[parameter.name];
    try {
      values.push_back(value_of(variant, parameter, text, macros));
    } catch (const Error& error) {
      throw Error(error.failure(),
                  fmt::format("{}={}: {}", parameter.name, shortened(text, 60), error.what()));
    }
    if (!values.back().file.empty()) bytes.push_back(static_cast<double>(values.back().size));
  }
  check_buffers_fit(bytes, device_, "the launch");
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i].kind == Kind::same && values[values[i].same_as].kind != Kind::buffer)
      throw bad_input("{}: same: must name an argument with a buffer of its own",
                      parameters[i].name);
  }
  for (const std::size_t i : variant.outputs())
    values[variant.launch.owner_of(i)].is_written = true;
}

Variant Loader::prepare(const Settings& macros) {
  const std::string options = options_with(job_.options, macros);
  protect_kernel(job_.file, options);
  Variant variant{load_kernel(context_, job_.file, job_.kernel, options)};
  Launch& launch = variant.launch = {job_.file, variant.kernel.name, options};
  launch.offset = job_.offset;
  if (!job_.global.empty()) launch.global = parse_size_with(job_.global, macros);
  launch.local = job_.local.empty()
                     ? variant.kernel.required_group(std::max<std::size_t>(launch.global.size(), 1))
                     : parse_size_with(job_.local, macros);
  if (product(launch.global) > most_items)
    throw bad_input("{} is past the limit of {} work-items", format_size(launch.global),
                    most_items);
  try {
    const Progress progress("making the arguments");
    set_arguments(variant, macros);
  } catch (const Error& error) {
    if (error.failure() != Failure::bad_input) throw;
    throw bad_input("{}{}", error.what(), usage_of(job_, variant));
  }
  return variant;
}

}  // namespace cltour::run
