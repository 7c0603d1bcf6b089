// Extension functions, which a program calls through pointers. Each pointer that it asks for leads
// here first, so that nothing is given up until the function is called.
#include <bit>

#include "commands.hpp"
#include "hooks.hpp"
#include "tools/intercept/inside/tracking.hpp"

namespace cltour::check {
namespace {

// One signature can pass on the arguments of any function.
using Words = std::array<Word, 16>;

struct Extension {
  std::string_view name;
  void* function = nullptr;

  bool has(std::string_view part) const { return name.find(part) != std::string_view::npos; }
  Word call(const Words& words) const {
    const InsideRuntime inside;
    return std::apply(
        [&](auto... word) {
          return reinterpret_cast<Word (*)(decltype(word)...)>(function)(word...);
        },
        words);
  }
};

std::array<Extension, 256> extensions;

// We cannot tell what the function does with an object that it is given, now or when a command
// buffer is replayed. So that may be written, and so may the host memory that it lives in.
void give_up_on_arguments(Checker& checker, const Words& words) {
  const auto give_up = [&](MemoryObject& object) {
    const Region bytes{object.memory.base, object.memory.size};
    object.storage->unwritten.write(bytes);
    if (object.storage != checker.host_memory || checker.transfers.is_shared({bytes.start, 1}))
      return;
    checker.transfers.share(bytes);
    object.is_given_up = true;
  };
  constexpr std::size_t places_for_objects = 5;
  for (std::size_t i = 0; i < places_for_objects; ++i) {
    if (const auto object = lookup(checker.memory, std::bit_cast<cl_mem>(words[i])))
      give_up(*object);
    auto* kernel = std::bit_cast<cl_kernel>(words[i]);
    for (cl_uint index = 0; const Argument* one = checker.find_argument(kernel, index); ++index) {
      if (one->memory) give_up(*one->memory);
    }
  }
}

// Its wait list and event are known, so it passes order on like any command.
struct EnqueueCommandBuffer final : Enqueue {
  std::function<Word()> call;

  std::vector<NamedArgument> arguments() const override { return {}; }
  void for_each_handle(const HandleVisitor& visit) const override {
    visit(queue, false);
    for (cl_uint i = 0; waits && i < wait_count; ++i) visit(waits[i], true);
  }
  void pass_to_runtime() override { status = static_cast<cl_int>(call()); }
};

Word enqueue_command_buffer(const Extension& extension, const Words& words) {
  EnqueueCommandBuffer command;
  command.name = extension.name;
  command.call = [&] { return extension.call(words); };
  if (static_cast<cl_uint>(words[0]) > 0 && words[1])
    command.queue = *std::bit_cast<cl_command_queue*>(words[1]);
  with_checker([&](Checker& checker) {
    if (!command.queue) command.queue = lookup(checker.command_buffers, words[2]);
  });
  command.wait_count = static_cast<cl_uint>(words[3]);
  command.waits = std::bit_cast<const cl_event*>(words[4]);
  command.event = std::bit_cast<cl_event*>(words[5]);
  HookSets<ReleasedObjects, Commands>::run(command);
  return command.status;
}

// Any other command may block, and may make an event at the address of a released one.
void before_unknown_command(Checker& checker, const Extension& extension, cl_command_queue handle) {
  Queue* queue = lookup(checker.queues, handle);
  if (queue) checker.model.flush(*queue);
  checker.transfers.give_up_on(queue ? &queue->everything : nullptr, extension.name);
  checker.objects.forget_released_events();
}

// These two go by the function's name.
void track_result(const Extension& extension, Word result) {
  if (extension.has("clCreateCommandQueue")) {
    track(std::bit_cast<cl_command_queue>(result), extension.name);
    adopt_queue(std::bit_cast<cl_command_queue>(result));
  }
  if (extension.has("clCreateProgram")) track(std::bit_cast<cl_program>(result), extension.name);
  if (extension.has("clCreateSampler")) track(std::bit_cast<cl_sampler>(result), extension.name);
  if (extension.has("clCreateEvent")) track(std::bit_cast<cl_event>(result), extension.name);
  if (extension.has("clCreateBuffer") || extension.has("clCreateImage") ||
      extension.has("clCreateFrom") || extension.has("clImport")) {
    // The name is a weak clue here, so the runtime is not asked about what may be no handle.
    with_checker([&](Checker& checker) {
      checker.objects.add(std::bit_cast<cl_mem>(result), checker.sites.here(extension.name),
                          std::make_shared<MemoryState>());
    });
  }
}

void note_effects(const Extension& extension, const Words& words, Word result) {
  with_checker([&](Checker& checker) {
    if (extension.has("clCreateCommandBuffer") && result)
      checker.command_buffers[result] = *std::bit_cast<cl_command_queue*>(words[1]);
    const bool takes_device = extension.has("DeviceMem") || extension.has("SharedMem");
    if (extension.has("Alloc") && result)
      checker.transfers.share({result, words[takes_device ? 3 : 2]});
    if (extension.has("Free")) checker.transfers.unshare(words[1]);
    if (extension.has("clSetKernelArg") && static_cast<cl_int>(result) == CL_SUCCESS) {
      auto* kernel = std::bit_cast<cl_kernel>(words[0]);
      const auto index = static_cast<cl_uint>(words[1]);
      checker.objects.set_argument(kernel, index, sizeof(Word), &words[2]);
      checker.set_pointer_argument(kernel, index, words[2]);
    }
  });
}

Word call_extension(const Extension& extension, const Words& words) {
  if (!is_the_programs_turn()) return extension.call(words);
  not_checked("calls to the extension function " + std::string(extension.name));
  if (extension.name == "clEnqueueCommandBufferKHR")
    return enqueue_command_buffer(extension, words);
  with_checker([&](Checker& checker) {
    if (!extension.has("clSetKernelArg")) give_up_on_arguments(checker, words);
    if (extension.has("clEnqueue"))
      before_unknown_command(checker, extension, std::bit_cast<cl_command_queue>(words[0]));
  });
  const Word result = extension.call(words);
  if (result) track_result(extension, result);
  note_effects(extension, words, result);
  return result;
}

template <std::size_t Slot, std::size_t... Place>
Word stand_in(decltype(Place, Word{})... words) {
  return call_extension(extensions[Slot], {words...});
}

template <std::size_t... Slot, std::size_t... Place>
void* stand_in_for(std::size_t slot, std::index_sequence<Slot...> /*slots*/,
                   std::index_sequence<Place...> /*places*/) {
  return reinterpret_cast<void*>(std::array{&stand_in<Slot, Place...>...}.at(slot));
}

}  // namespace

void Extensions::around(FindExtension& call, const PassOn& pass_on) {
  pass_on();
  if (!call.result) return;
  // Queries change nothing, and the loader's own functions are not the program's.
  const std::string name = call.func_name;
  if (name.starts_with("clIcd") || name.starts_with("clGet")) return;
  with_checker([&](Checker& checker) {
    auto* slot = std::ranges::find_if(extensions, [&](const Extension& one) {
      return !one.function || (one.function == call.result && one.name == name);
    });
    if (slot == extensions.end())
      return checker.journal.not_checked("calls to the extension function " + name);
    if (!slot->function) *slot = {checker.sites.keep(name), call.result};
    call.result =
        stand_in_for(slot - extensions.begin(), std::make_index_sequence<extensions.size()>(),
                     std::make_index_sequence<Words().size()>());
  });
}

}  // namespace cltour::check
