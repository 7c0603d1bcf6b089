// --capture: copies one launch out of the program, in the form of tools/run/launch.hpp. The driver
// reads each buffer straight into a mapped file, so the program is never made to wait.
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "hooks.hpp"

namespace cltour::trace {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr std::size_t largest_argument = std::size_t{2} << 30;

std::string setting(const char* variable) {
  const char* value = std::getenv(variable);
  return value ? value : "";
}

const std::string& wanted_kernel() {
  static const std::string& name = *new std::string(setting(capture_kernel_variable));
  return name;
}

void write_file(const fs::path& file, std::string_view bytes) {
  fs::create_directories(file.parent_path());
  if (!(std::ofstream(file, std::ios::binary) << bytes << std::flush))
    throw std::runtime_error("cannot write " + file.string());
}

void check(cl_int status) {
  if (status != CL_SUCCESS)
    throw std::runtime_error("the driver would not copy an argument: error " +
                             std::to_string(status));
}

void* map_new_file(const fs::path& path, std::size_t size) {
  const int file = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  const bool has_room = file >= 0 && posix_fallocate(file, 0, static_cast<off_t>(size)) == 0;
  void* mapped = has_room ? mmap(nullptr, size, PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
  if (file >= 0) close(file);
  if (mapped == MAP_FAILED) throw std::runtime_error("there is no room for " + path.string());
  return mapped;
}

/// The commands that copy the arguments. They wait for all that the launch would have.
class Copies {
 public:
  explicit Copies(const Launch& call)
      : queue_(call.queue), waits_(call.waits, call.waits + call.wait_count) {}
  Copies(const Copies&) = delete;
  Copies& operator=(const Copies&) = delete;
  ~Copies() {
    for (cl_event event : events_) REAL(clReleaseEvent, event);
  }

  // By way of a buffer of our own, since the host may be barred from reading the program's.
  void add(cl_mem object, const std::array<size_t, 3>* region, std::size_t size,
           const fs::path& file) {
    void* mapped = map_new_file(file, size);
    cl_mem copy = make_buffer(CL_MEM_READ_WRITE, size, nullptr);
    const std::array<size_t, 3> origin{};
    check(follow([&](cl_uint count, const cl_event* waits, cl_event* event) {
      return region
                 ? REAL(clEnqueueCopyImageToBuffer, queue_, object, copy, origin.data(),
                        region->data(), 0, count, waits, event)
                 : REAL(clEnqueueCopyBuffer, queue_, object, copy, 0, 0, size, count, waits, event);
    }));
    read_and_release(copy, size, mapped);
  }

  // Its one byte turns to 1 when all is there.
  void add_receipt(const fs::path& file) {
    char one = 1;
    read_and_release(make_buffer(CL_MEM_COPY_HOST_PTR, 1, &one), 1, map_new_file(file, 1));
  }

  const std::vector<cl_event>& waits() const { return waits_; }

 private:
  cl_mem make_buffer(cl_mem_flags flags, std::size_t size, void* data) const {
    cl_int status = CL_SUCCESS;
    cl_mem buffer =
        REAL(clCreateBuffer, INFO(clGetCommandQueueInfo, cl_context, queue_, CL_QUEUE_CONTEXT),
             flags, size, data, &status);
    check(status);
    return buffer;
  }

  void read_and_release(cl_mem buffer, std::size_t size, void* to) {
    const cl_int status = follow([&](cl_uint count, const cl_event* waits, cl_event* event) {
      return REAL(clEnqueueReadBuffer, queue_, buffer, CL_FALSE, 0, size, to, count, waits, event);
    });
    REAL(clReleaseMemObject, buffer);
    check(status);
  }

  cl_int follow(const auto& enqueue) {
    cl_event event = nullptr;
    const cl_int status = enqueue(static_cast<cl_uint>(waits_.size()),
                                  waits_.empty() ? nullptr : waits_.data(), &event);
    if (status == CL_SUCCESS) waits_ = {events_.emplace_back(event)};
    return status;
  }

  cl_command_queue queue_;
  std::vector<cl_event> waits_, events_;
};

json copy_memory(cl_mem object, const MemoryState& memory, const fs::path& file, Copies& copies) {
  const auto side = [&](cl_image_info which) {
    return INFO(clGetImageInfo, size_t, object, which);
  };
  const bool is_image = memory.kind != CL_MEM_OBJECT_BUFFER,
             is_3d = memory.kind == CL_MEM_OBJECT_IMAGE3D;
  if (is_image && !is_3d && memory.kind != CL_MEM_OBJECT_IMAGE2D)
    throw std::runtime_error("of images, only those of two or three dimensions can be saved");
  std::array<size_t, 3> region{};
  if (is_image)
    region = {side(CL_IMAGE_WIDTH), side(CL_IMAGE_HEIGHT), is_3d ? side(CL_IMAGE_DEPTH) : 1};
  const std::size_t size =
      is_image ? region[0] * region[1] * region[2] * memory.pixel_size : memory.size;
  if (size > largest_argument)
    throw std::runtime_error("an argument is past the limit of 2048 MiB");
  copies.add(object, is_image ? &region : nullptr, size, file);
  if (!is_image) return {{"kind", "buffer"}, {"file", file}};
  const auto format = INFO(clGetImageInfo, cl_image_format, object, CL_IMAGE_FORMAT);
  return {{"kind", "image"},
          {"file", file},
          {"format", {format.image_channel_order, format.image_channel_data_type}},
          {"shape", std::vector(region.begin(), region.begin() + (is_3d ? 3 : 2))}};
}

json copy_argument(const std::vector<ArgumentValue>& all, std::size_t index, const fs::path& file,
                   Copies& copies) {
  const auto& [times_set, size, bytes, object] = all[index];
  if (times_set == 0) throw std::runtime_error("an argument was never set");
  if (object && object->released_at) throw std::runtime_error("an argument has been released");
  if (bytes.empty()) return {{"kind", "local"}};
  if (!object) {
    write_file(file, bytes);
    return {{"kind", "value"}, {"file", file}};
  }
  if (object->type == ObjectType::sampler) {
    const auto ask = [sampler = handle_in<cl_sampler>(bytes.data(), size)](cl_sampler_info which) {
      return INFO(clGetSamplerInfo, cl_uint, sampler, which);
    };
    return {{"kind", "sampler"},
            {"format",
             {ask(CL_SAMPLER_NORMALIZED_COORDS), ask(CL_SAMPLER_ADDRESSING_MODE),
              ask(CL_SAMPLER_FILTER_MODE)}}};
  }
  const auto& memory = static_cast<const MemoryState&>(*object);
  const std::size_t first = std::ranges::find(all, object, &ArgumentValue::object) - all.begin();
  if (first < index && memory.kind == CL_MEM_OBJECT_BUFFER)
    return {{"kind", "same"}, {"same_as", first}};
  return copy_memory(handle_in<cl_mem>(bytes.data(), size), memory, file, copies);
}

// What was compiled for each program, as `source`, `options`, `headers` and `built_at`. Under the
// lock.
std::map<cl_program, json>& builds = *new std::map<cl_program, json>;

void copy_launch(const Launch& call, const KernelState& kernel, const fs::path& folder,
                 Copies& copies) {
  const json build = with_process([&](Process&) { return builds[kernel.program]; });
  if (build.is_null() || build["source"].get_ref<const std::string&>().empty())
    throw std::runtime_error(
        "its program came from a binary or from several sources. If that is a cache, empty it");
  write_file(folder / "source" / "<source>", build["source"].get<std::string>());
  for (const auto& header : build["headers"].items()) {
    const fs::path name = fs::path(header.key()).lexically_normal();
    if (name.is_absolute() || name.string().starts_with(".."))
      throw std::runtime_error("the name of its header " + header.key() +
                               " leads out of its folder");
    write_file(folder / "source" / name, header.value().get<std::string>());
  }

  json values = json::array();
  for (std::size_t i = 0; i < kernel.arguments.size(); ++i) {
    json value = {
        {"file", ""},         {"size", kernel.arguments[i].size}, {"is_per_item", false},
        {"same_as", 0},       {"format", json::array()},          {"shape", json::array()},
        {"is_written", false}};
    value.update(copy_argument(kernel.arguments, i, folder / std::to_string(i), copies));
    values.push_back(value);
  }
  copies.add_receipt(folder / "receipt");
  const auto sizes = [&](const size_t* first) {
    return std::vector(first, first + (first ? call.dimensions : 0));
  };
  cl_device_id device = INFO(clGetCommandQueueInfo, cl_device_id, call.queue, CL_QUEUE_DEVICE);
  std::string bytes;
  json::to_cbor({{"file", folder / "source" / "<source>"},
                 {"kernel", kernel.name},
                 {"options", build["options"]},
                 {"built_at", build["built_at"]},
                 {"global", sizes(call.global)},
                 {"local", sizes(call.local)},
                 {"offset", sizes(call.offset)},
                 {"values", values},
                 {"device", TEXT(clGetDeviceInfo, device, CL_DEVICE_NAME)},
                 {"folder", fs::current_path()}},
                bytes);
  write_file(folder / "launch", bytes);
}

void copy_and_pass_on(Launch& call, const KernelState& kernel, const fs::path& folder,
                      const PassOn& pass_on) {
  Copies copies(call);
  try {
    copy_launch(call, kernel, folder, copies);
  } catch (const std::exception& error) {
    std::ofstream(folder / "refusal") << error.what();
  }
  call.wait_count = static_cast<cl_uint>(copies.waits().size());
  call.waits = copies.waits().empty() ? nullptr : copies.waits().data();
  pass_on();
}

void note_build(const Build& call, const json& headers) {
  if (wanted_kernel().empty() || call.status != CL_SUCCESS) return;
  const json build = {{"source", TEXT(clGetProgramInfo, call.program, CL_PROGRAM_SOURCE)},
                      {"options", call.options ? call.options : ""},
                      {"headers", headers},
                      {"built_at", fs::file_time_type::clock::now().time_since_epoch().count()}};
  with_process([&](Process&) { builds[call.program] = build; });
}

}  // namespace

void Capture::after(const BuildProgram& call) {
  note_build(call, json::object());
}

void Capture::after(const CompileProgram& call) {
  json headers = json::object();
  for (cl_uint i = 0; call.status == CL_SUCCESS && i < call.num_input_headers; ++i)
    headers[call.header_include_names[i]] =
        TEXT(clGetProgramInfo, call.input_headers[i], CL_PROGRAM_SOURCE);
  note_build(call, headers);
}

void Capture::after(const LinkProgram& call) {
  if (wanted_kernel().empty() || call.status != CL_SUCCESS) return;
  with_process([&](Process&) {
    builds[call.result] = call.num_input_programs == 1 ? builds[call.input_programs[0]] : json();
  });
}

void Capture::around(Launch& call, const PassOn& pass_on) {
  if (wanted_kernel().empty() || call.dimensions > 3 || (call.wait_count > 0 && !call.waits))
    return pass_on();
  const std::optional<KernelState> kernel = with_process([&](Process& process) {
    const KernelState* state = process.objects.find(call.kernel);
    return state && state->name == wanted_kernel() ? std::optional(*state) : std::nullopt;
  });
  if (!kernel) return pass_on();
  static std::atomic<std::uint64_t> launches;
  // Of several processes, the first to get here makes the folder.
  const fs::path folder = setting(capture_folder_variable);
  std::error_code ignored;
  const bool is_wanted = std::to_string(++launches) == setting(capture_launch_variable) &&
                         fs::create_directory(folder, ignored);
  if (is_wanted)
    copy_and_pass_on(call, *kernel, folder, pass_on);
  else
    pass_on();
  // What the driver refuses is no launch.
  if (call.status == CL_SUCCESS) return;
  --launches;
  if (is_wanted) fs::remove_all(folder, ignored);
}

}  // namespace cltour::trace
