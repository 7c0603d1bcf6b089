// The folder of a captured launch: launch.json, the source, its headers, and a .npy for each array.
#include <unistd.h>

#include <regex>

#include "images.hpp"
#include "job.hpp"

namespace cltour::run {
namespace {

namespace fs = std::filesystem;

constexpr int format_version = 1;

bool is_within(const fs::path& file, const fs::path& folder) {
  return !file.lexically_relative(folder).string().starts_with("..");
}

// Takes each -I out of the options.
std::vector<fs::path> take_include_folders(std::string& options) {
  static const std::regex include(R"re((?:^|\s)-I\s*(?:"([^"]*)"|(\S+)))re");
  std::vector<fs::path> folders;
  for (std::sregex_iterator one(options.begin(), options.end(), include), end; one != end; ++one)
    folders.push_back(fs::weakly_canonical(fs::absolute(one->str(1) + one->str(2))));
  options = trim(std::regex_replace(options, include, ""));
  return folders;
}

// The headers keep their places, counted from the deepest folder that has them all. Returns the
// folders to search, from `to`.
std::vector<std::string> copy_source(Launch& launch, fs::file_time_type built_at,
                                     const fs::path& to) {
  const std::vector<fs::path> headers = included_files(launch.file, launch.options + " -I .");
  std::vector<fs::path> folders = take_include_folders(launch.options);
  // The headers that were given to clCompileProgram lie beside the source. PoCL looks in this
  // folder.
  const fs::path given_headers = fs::canonical(launch.file).parent_path();
  folders.insert(folders.begin(), given_headers);
  folders.push_back(fs::current_path());
  std::erase_if(folders, [&](const fs::path& folder) {
    return std::ranges::none_of(headers,
                                [&](const fs::path& one) { return is_within(one, folder); });
  });
  fs::path root = headers.empty() ? "/" : headers[0].parent_path();
  for (const auto& paths : {headers, folders}) {
    for (const fs::path& path : paths) {
      while (!is_within(path, root)) root = root.parent_path();
    }
  }
  const auto place_of = [&](const fs::path& path) {
    return ("headers" / path.lexically_relative(root)).lexically_normal();
  };

  const auto copy = [&](const fs::path& from, const fs::path& place) {
    static const std::regex by_full_path(R"((#\s*include\s*)["<](/[^">]*)[">])");
    std::string text, rest = read_bytes(from, 64);
    for (std::smatch found; std::regex_search(rest, found, by_full_path); rest = found.suffix()) {
      const fs::path header = to / place_of(fs::weakly_canonical(found.str(2)));
      text += found.prefix().str() + found.str(1) + '"' +
              header.lexically_relative((to / place).parent_path()).string() + '"';
    }
    fs::create_directories((to / place).parent_path());
    replace_file(to / place, text + rest);
  };
  copy(launch.file, launch.kernel + ".cl");
  for (const fs::path& header : headers) {
    if (!is_within(header, given_headers) && fs::last_write_time(header) > built_at)
      throw bad_input("its header {} has changed since it was built", header.string());
    copy(header, place_of(header));
  }
  std::vector<std::string> places(folders.size());
  std::ranges::transform(folders, places.begin(), place_of);
  return places;
}

std::string with_includes(std::string options, const fs::path& folder,
                          const std::vector<std::string>& includes) {
  for (const std::string& include : includes) {
    const std::string path = folder / include;
    options += fmt::format(" -I {0}{1}{0}", contains(path, "\"") ? '\'' : '"', path);
  }
  return options;
}

Json pack_argument(const Kernel& kernel, const Parameter& parameter, const Value& value,
                   const fs::path& to) {
  if (value.kind == Kind::sampler) return {{"value", sampler_text(value.format)}};
  if (value.kind == Kind::same) return {{"value", "same:" + kernel.parameters[value.same_as].name}};
  if (parameter.kind == Kind::local)
    return {{"value", std::to_string(divide_up(value.size, parameter.element.size))}};
  Array array{value.kind == Kind::image ? pixel_of(value.format) : parameter.element,
              value.file.empty() ? "" : read_bytes(value.file, largest_array_mib), value.shape};
  if (parameter.kind == Kind::value) {
    if (array.bytes.size() != array.element.size)
      throw bad_input("its argument {} has {} bytes, and should have {}", parameter.name,
                      array.bytes.size(), array.element.size);
    std::vector<std::string> numbers;
    while (numbers.size() < array.count()) numbers.push_back(array.text_at(numbers.size()));
    // Text would lose a NaN's bits.
    if (!contains(join(numbers, ","), "nan")) return {{"value", join(numbers, ",")}};
    array.shape = {1};
  }
  if (parameter.kind == Kind::other) throw bad_input("{} cannot be saved", parameter.declaration);
  if (parameter.kind != value.kind) {
    if (array.bytes.find_first_not_of('\0') == std::string::npos) return {{"value", "null"}};
    throw bad_input("its argument {} is shared virtual memory, which cannot be saved",
                    parameter.name);
  }
  if (value.kind == Kind::buffer) array.shape = {array.bytes.size() / array.element.size};
  Json entry = {{"file", parameter.name + ".npy"}};
  if (value.kind == Kind::image) entry["format"] = image_format_name(value.format);
  write_array(to / entry["file"].get<std::string>(), array);
  return entry;
}

}  // namespace

cl::Device device_named(const std::string& name) {
  for (const cl::Device& device : all_devices()) {
    if (device.getInfo<CL_DEVICE_NAME>() == name) return device;
  }
  return select_device();
}

void pack_capture(const fs::path& raw, const fs::path& folder) {
  const nlohmann::json captured = read_cbor(raw / "launch");
  fs::current_path(captured["folder"].get<std::string>());
  Launch launch = captured;
  // It is made beside its place, so that it appears whole or not at all.
  const Temporary draft(fmt::format("{}.{}.part", folder.string(), getpid()));
  const std::vector<std::string> includes = copy_source(
      launch,
      fs::file_time_type(fs::file_time_type::duration(captured["built_at"].get<std::int64_t>())),
      draft.path());
  const std::string file = launch.kernel + ".cl";
  const cl::Context context(device_named(captured["device"]));
  const Kernel kernel = load_kernel(context, draft.path() / file, launch.kernel,
                                    with_includes(launch.options, draft.path(), includes));
  Json arguments = Json::object();
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    arguments[kernel.parameters[i].name] =
        pack_argument(kernel, kernel.parameters[i], launch.values.at(i), draft.path());
  }
  replace_file(draft.path() / "launch.json",
               json_text({{"format_version", format_version},
                          {"file", file},
                          {"kernel", launch.kernel},
                          {"device", captured["device"].get<std::string>()},
                          {"options", launch.options},
                          {"include_folders", includes},
                          {"global", launch.global},
                          {"local", launch.local},
                          {"offset", launch.offset},
                          {"arguments", arguments}}));
  if (std::rename(draft.path().c_str(), folder.c_str()) != 0)
    throw errno_error("cannot write " + folder.string());
}

Job load_capture(const fs::path& folder) {
  const fs::path file = folder / "launch.json";
  if (!fs::exists(file))
    throw bad_input(
        "{} has no launch.json. Name a kernel's file, or a folder that cltour-trace --capture made",
        folder.string());
  protect_input("the captured launch", file);
  const auto refuse_nesting = [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > 32) throw bad_input("{} is damaged: it is nested too deeply", file.string());
    return true;
  };
  try {
    const Json saved = Json::parse(decode_text(read_bytes(file, 16), file), refuse_nesting);
    if (saved.at("format_version") != format_version)
      throw bad_input("{} has the format version {}, and this cltour knows only {}", file.string(),
                      shortened(saved["format_version"].dump()), format_version);
    Job job{.file = folder / saved.at("file").get<std::string>(),
            .kernel = saved.at("kernel"),
            .options = with_includes(saved.at("options"), folder, saved.at("include_folders")),
            .global = format_size(saved.at("global")),
            .local = format_size(saved.at("local")),
            .offset = saved.at("offset").get<Size>(),
            .device = saved.at("device")};
    for (const auto& argument : saved.at("arguments").items()) {
      const Json& entry = argument.value();
      const std::string format =
          entry.contains("format") ? entry["format"].get<std::string>() + ":" : "";
      job.captured[argument.key()] =
          entry.contains("file") ? format + (folder / entry["file"].get<std::string>()).string()
                                 : entry.at("value").get<std::string>();
    }
    return job;
  } catch (const Json::exception& error) {
    throw bad_input("{} is damaged: {}", file.string(), shortened(error.what(), 200));
  }
}

}  // namespace cltour::run
