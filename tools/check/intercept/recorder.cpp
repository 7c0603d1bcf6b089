#include "recorder.hpp"

#include <fmt/format.h>

namespace cltour::check {

void Recorder::describe(const Launch& call) {
  const auto found = checker_.kernels.find(call.kernel);
  if (found == checker_.kernels.end()) {
    if (call.kernel && !checker_.objects.find(call.kernel))
      checker_.journal.not_checked("a kernel that an extension made");
    return;
  }
  const Kernel& kernel = found->second;
  command_.site = checker_.sites.here(call.name, kernel.name);
  check_launch(kernel, *checker_.objects.find(call.kernel), command_.site, checker_.journal);
  for (const Argument& argument : kernel.arguments) {
    if (!argument.access) continue;
    command_.accesses.push_back(*argument.access);
    if (argument.takes == Argument::Takes::unknown && !argument.facts) {
      checker_.journal.not_checked(
          fmt::format("kernel {} has no argument information, as when it is loaded as a binary, so "
                      "const is unknown",
                      kernel.name));
    } else if ((!argument.facts || argument.facts->may_write) && !argument.access->is_declared) {
      checker_.journal.not_checked(
          fmt::format("whether kernel {} writes the read-only memory of its argument {}",
                      kernel.name, argument.name));
    }
  }
}

void Recorder::describe(const EnqueueNativeKernel& call) {
  for (cl_uint i = 0; call.mem_list && i < call.num_mem_objects; ++i) {
    const MemoryState* state = checker_.objects.find(call.mem_list[i]);
    const bool only_reads = state && (state->flags & CL_MEM_READ_ONLY);
    use(call.mem_list[i], only_reads ? Mode::read : Mode::may_write);
  }
}

void Recorder::describe(const EnqueueUnmapMemObject& call) {
  command_.role = Role::unmap;
  const std::shared_ptr<MemoryObject> object = lookup(checker_.memory, call.memobj);
  if (!object || !object->mapped.contains(call.mapped_ptr)) return;
  const auto& [access, map_event] = object->mapped.lower_bound(call.mapped_ptr)->second;
  command_.accesses = {access};
  command_.map = map_event;
  if (access.storage == checker_.host_memory) return;
  // The runtime may take the memory back at any time from now on.
  const Region bytes = mapped_bytes(call.mapped_ptr, access);
  checker_.transfers.before_command_writes(bytes);
  checker_.transfers.before_free(bytes, nullptr);
}

void Recorder::describe(const EnqueueMigrateMemObjects& call) {
  command_.role = Role::migrate;
  const Mode mode = call.flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED ? Mode::write : Mode::read;
  for (cl_uint i = 0; call.mem_objects && i < call.num_mem_objects; ++i)
    use(call.mem_objects[i], mode);
}

void Recorder::describe(const EnqueueSVMFree& call) {
  command_.role = Role::migrate;
  Transfers& transfers = checker_.transfers;
  for (cl_uint i = 0; call.svm_pointers && i < call.num_svm_pointers; ++i)
    transfers.before_free(transfers.unshare(address_of(call.svm_pointers[i])), nullptr);
}

// An object goes before the host's memory, so that reports name it first.
void Recorder::transfer(const Transfer& transfer) {
  const bool is_upload = transfer.from.kind == Transfer::End::host;
  if (is_upload) use(transfer, transfer.to, Mode::write);
  use(transfer, transfer.from, Mode::read);
  if (!is_upload) use(transfer, transfer.to, Mode::write);
}

void Recorder::svm_transfer(const Transfer& transfer) {
  unmodelled(shared_virtual_memory, Role::work);
  const auto use_unless_shared = [&](const Transfer::End& end, Mode mode) {
    if (!checker_.transfers.is_shared({address_of(end.pointer), transfer.size}))
      use(transfer, end, mode);
  };
  use_unless_shared(transfer.from, Mode::read);
  use_unless_shared(transfer.to, Mode::write);
}

void Recorder::map(const Map& call, const Transfer& transfer) {
  command_.role = Role::map;
  use(transfer, transfer.from, call.flags == CL_MAP_READ ? Mode::read : Mode::write);
}

void Recorder::unmodelled(const char* what, Role role) {
  checker_.journal.not_checked(what);
  command_.role = role;
}

void Recorder::use(const Transfer& transfer, const Transfer::End& end, Mode mode) {
  if (end.kind == Transfer::End::none) return;
  if (end.kind == Transfer::End::image) {
    const std::shared_ptr<MemoryObject> image = lookup(checker_.memory, end.object);
    if (!image || image->layout.row_pitch == 0) return use(end.object, mode);
    return use(end.object, mode, image->box(end.origin, transfer.region));
  }
  Region bytes = transfer.bytes_at(end, checker_.objects.find(transfer.image()));
  if (end.kind == Transfer::End::buffer) return use(end.object, mode, bytes);
  bytes.start += address_of(end.pointer);
  command_.accesses.push_back({checker_.host_memory, {}, bytes, mode});
}

void Recorder::use(cl_mem handle, Mode mode, std::optional<Region> region) {
  const std::shared_ptr<MemoryObject> found = lookup(checker_.memory, handle);
  if (!found) {
    if (checker_.objects.is_held(handle))
      checker_.journal.not_checked("a memory object that an extension made");
    return;
  }
  Region bytes = region.value_or(Region{0, found->memory.size});
  if (mode != Mode::read && command_.role != Role::migrate)
    found->whole().is_written_by_host = true;
  bytes.start += found->memory.base;
  command_.accesses.push_back({found->storage, found->memory, bytes, mode});
}

}  // namespace cltour::check
