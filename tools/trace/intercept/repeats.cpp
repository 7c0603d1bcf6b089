// Spotting what the program does again: builds, buffers and uploads.
#include <sys/resource.h>
#include <unistd.h>

#include <bit>
#include <cstring>

#include "hooks.hpp"
#include "tools/intercept/inside/checksum.hpp"
#include "tools/intercept/inside/tracking.hpp"

namespace cltour::trace {
namespace {

constexpr std::int64_t large_buffer = 64 << 10;
constexpr Word least_upload = 1024;  // Looking at a smaller one would cost more than it does.

// A program may have no end of different sources or data. Forgetting them only misses a repeat.
auto& with_room(auto& table) {
  if (table.size() > 4096) table.clear();
  return table;
}

std::uint64_t mixed(std::uint64_t sum, const void* bytes, std::size_t size) {
  return std::rotl(sum, 7) + checksum({address_of(bytes), size}, Coverage::every_byte);
}

// On a CPU, making a buffer costs next to nothing. The bill comes when each page is first touched.
std::int64_t page_faults() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt;
}

// Reading every byte costs as much as the upload. So samples pick out what may be a repeat, and all
// of that is read on its 1st, 2nd, 4th, 8th... repeat. The verdict stands in between.
bool is_unchanged(const Region& data, std::uint64_t key) {
  Upload upload = with_tracer([&](Tracer& tracer) { return with_room(tracer.uploads)[key]; });
  if (std::has_single_bit(++upload.repeats)) {
    const std::uint64_t sum = checksum(data, Coverage::every_byte);
    upload.is_unchanged = upload.repeats > 1 && sum == upload.checksum;
    upload.checksum = sum;
  }
  with_tracer([&](Tracer& tracer) { tracer.uploads[key] = upload; });
  return upload.is_unchanged;
}

// It is a repeat if the object holds this data, or is made anew to hold it.
bool note_upload(cl_mem handle, const Region& data, Word offset) {
  const std::uint64_t key =
      checksum(data, Coverage::samples) + data.size() + std::rotl(offset, 32) + 1;
  const bool may_repeat = with_tracer([&](Tracer& tracer) {
    const auto found = tracer.memory.find(handle);
    if (found == tracer.memory.end()) return false;
    const std::optional<std::uint64_t> held = std::exchange(found->second.holds, key);
    return held ? held == key : found->second.remade_at != nullptr;
  });
  return may_repeat && is_unchanged(data, key);
}

// Each process has to load a binary, so only a second load in the same one is a repeat.
std::uint64_t checksum_of_binary(const void* bytes, std::size_t size) {
  return mixed(getpid(), bytes, size);
}

void note_program(cl_program program, std::uint64_t sum) {
  with_tracer([&](Tracer& tracer) { with_room(tracer.program_checksums)[program] = sum; });
}

}  // namespace

void Timing::after(const CreateProgramWithSource& call) {
  if (!call.result) return;
  std::uint64_t sum = 0;
  for (cl_uint i = 0; i < call.count; ++i) {
    const bool has_length = call.lengths && call.lengths[i];
    sum = mixed(sum, call.strings[i], has_length ? call.lengths[i] : std::strlen(call.strings[i]));
  }
  note_program(call.result, sum);
}

void Timing::after(const CreateProgramWithBinary& call) {
  if (!call.result) return;
  std::uint64_t sum = 0;
  for (cl_uint i = 0; i < call.num_devices; ++i)
    sum += checksum_of_binary(call.binaries[i], call.lengths[i]);
  note_program(call.result, sum);
}

void Timing::after(const CreateProgramWithIL& call) {
  if (call.result) note_program(call.result, checksum_of_binary(call.il, call.length));
}

void Timing::after(const CreateProgramWithBuiltInKernels& call) {
  if (!call.result) return;
  note_program(call.result, checksum_of_binary(call.kernel_names, std::strlen(call.kernel_names)));
}

void Timing::around(Build& call, const PassOn& pass_on) {
  const TimedCall timed = time_call(call, pass_on, Activity::building);
  if (call.status != CL_SUCCESS) return;
  const std::vector<cl_device_id> devices =
      call.device_list ? std::vector(call.device_list, call.device_list + call.num_devices)
                       : devices_of(call.program);
  std::string target = call.options ? call.options : "";
  for (cl_device_id device : devices) target += TEXT(clGetDeviceInfo, device, CL_DEVICE_NAME);
  with_tracer([&](Tracer& tracer) {
    const auto source = tracer.program_checksums.find(call.program);
    if (source == tracer.program_checksums.end()) return;
    tracer.add<Built>() = {mixed(source->second, target.data(), target.size()), timed.place->number,
                           timed.ns()};
  });
}

void Timing::around(CreateMemory& call, const PassOn& pass_on) {
  const bool copies = call.flags & CL_MEM_COPY_HOST_PTR;
  timed_ = time_call(call, pass_on, copies ? Activity::transfers : Activity::set_up);
}

void Timing::after(const CreateMemory& call) {
  if (!call.result || call.buffer) return;  // A sub-buffer takes no memory.
  const std::int64_t ns = timed_.ns();
  const auto size = static_cast<std::int64_t>(state_of(call.result).size);
  with_tracer([&](Tracer& tracer) {
    MemoryHistory& object =
        tracer.memory[call.result] = {.size_class = static_cast<int>(std::bit_width<Word>(size))};
    std::size_t& released = tracer.released_by_size[object.size_class];
    if (released == 0) return;
    --released;
    object.remade_at = timed_.place;
    timed_.place->waste(Inefficiency::remaking).add(ns, size);
    const bool uses_cpu =
        std::ranges::any_of(tracer.devices, [](const auto& one) { return one.second.is_cpu; });
    if (!uses_cpu || size < large_buffer) return;
    object.pages = size / getpagesize();
    object.faults_before = page_faults();
  });
  if (!(call.flags & CL_MEM_COPY_HOST_PTR)) return;

  // This is a transfer too, and only the host's clock can time it.
  const bool is_repeat =
      call.size > 0 && note_upload(call.result, {address_of(call.host_ptr), call.size}, 0);
  with_tracer([&](Tracer& tracer) {
    Place& place = tracer.place(timed_.site, Activity::transfers, "create");
    place.timed = ++place.commands;
    place.timed_bytes = place.bytes += size;
    place.device_ns += ns;
    if (is_repeat) place.waste(Inefficiency::reuploading).add(ns, size);
  });
}

// It is forgotten first: after the release, another thread may be given the same handle.
void Timing::around(ReleaseMemObject& call, const PassOn& pass_on) {
  const auto gone = with_tracer([&](Tracer& tracer) -> std::optional<MemoryHistory> {
    const auto found = tracer.memory.find(call.object);
    if (found == tracer.memory.end() || tracer.objects.is_held(call.object)) return {};
    ++tracer.released_by_size[found->second.size_class];
    return tracer.memory.extract(found).mapped();
  });
  if (!gone) return pass_on();
  collect_finished(Sweep::quick);
  const TimedCall timed = time_call(call, pass_on, Activity::set_up);
  if (!gone->remade_at) return;
  with_tracer([&](Tracer&) {
    Waste& waste = gone->remade_at->waste(Inefficiency::remaking);
    waste.ns += timed.ns();
    if (gone->pages > 0)
      waste.page_faults += std::min(gone->pages, page_faults() - gone->faults_before);
  });
}

// Any other transfer spoils what we know. Even a read does: it shows that a kernel writes there.
bool is_repeated_upload(const Transfer& transfer, Region source) {
  const Transfer::End &from = transfer.from, &to = transfer.to;
  cl_mem handle = to.object ? to.object : from.object;
  const bool is_plain_upload = transfer.kind == "write" && !from.origin;
  if (is_plain_upload && source.size() >= least_upload) {
    source.start += address_of(from.pointer);
    return note_upload(handle, source,
                       to.origin ? mixed(0, to.origin, 3 * sizeof *to.origin) : to.offset);
  }
  with_tracer([&](Tracer& tracer) {
    const auto found = tracer.memory.find(handle);
    if (found != tracer.memory.end()) found->second.holds = 0;
  });
  return false;
}

}  // namespace cltour::trace
