// For each kind of report that has no words yet: what happened, why that is wrong, and the smallest
// fix.
#include "check.hpp"

namespace cltour::check {
namespace {

Explanation explain_missing_order(const CommandInfo& first, const CommandInfo& second) {
  Explanation text;
  if (first.context != second.context) {
    text.why = "they are in different contexts, and the host waited for neither.";
    text.fix = fmt::format(
        "wait for #{} on the host, or enqueue the other command from its callback.", first.number);
    return text;
  }
  text.fix =
      fmt::format("put the event of #{} in the wait list of #{}", first.number, second.number);
  if (first.queue == second.queue) {
    text.why = fmt::format(
        "queue {} is out of order, and no wait list, barrier or wait on the host leads from one to "
        "the other.",
        first.queue);
    text.fix += ", or a barrier between them.";
  } else {
    text.why =
        "they are in different queues, and no event or wait on the host leads from one to the "
        "other.";
    text.fix += fmt::format(", and flush queue {}.", first.queue);
  }
  if (second.blocking) text.why += " A blocking call waits for its own command only.";
  if (second.in_callback)
    text.why += " A callback knows only its command, and what preceded its registration.";
  return text;
}

Explanation explain_race(const Diagnosis& finding, const std::string& bytes) {
  const bool in_sequence = finding.first.number < finding.second.number;
  Explanation text = in_sequence ? explain_missing_order(finding.first, finding.second)
                                 : explain_missing_order(finding.second, finding.first);
  text.what = fmt::format("nothing orders two commands on {}", bytes);
  if (finding.first.access == "may write" && finding.second.access == "may write")
    text.what = "possible, if either kernel does write: " + text.what;
  if (finding.kind == "mapped")
    text.what = fmt::format("a command may run before {} are unmapped", bytes);
  return text;
}

void suggest_const(const Diagnosis& finding, Explanation& text) {
  if (finding.first.access == "writes" || finding.second.access == "writes") return;
  for (const CommandInfo* one : {&finding.first, &finding.second}) {
    if (one->access != "may write" || one->kernel.empty()) continue;
    const std::string advice = fmt::format(
        " This rests on \"may write\": if {} only reads its argument {}, declare that const.",
        one->kernel, one->argument);
    if (!contains(text.fix, advice)) text.fix += advice;
  }
}

}  // namespace

Explanation explain(const Diagnosis& finding) {
  const CommandInfo& first = finding.first;
  const CommandInfo& second = finding.second;
  const std::string bytes =
      fmt::format("bytes {} to {} of {}", finding.begin, finding.end - 1, finding.memory);
  if (finding.kind == "leak") {
    const std::string size =
        finding.bytes > 0 ? fmt::format(", with {} bytes,", finding.bytes) : "";
    return {fmt::format("{} {}s from one line{} were never released", finding.count, finding.memory,
                        size),
            "an object keeps its memory until it is released, so a long run will exhaust it.",
            finding.memory == "event"
                ? "call clReleaseEvent when you are done with each, or pass null for the event."
                : "release each when you are done with it, or make one and use it again."};
  }
  if (finding.kind == "uninitialized") {
    return {fmt::format("{} are read, but nothing has written them", bytes),
            "new memory holds any values: often zeros in a small test, and old data later.",
            finding.begin == 0
                ? "write or fill it first, or create it with CL_MEM_COPY_HOST_PTR."
                : "write all that is read. A transfer's size is in bytes, not elements."};
  }
  if (finding.kind == "unfinished") {
    return {"the program ended without waiting for a command",
            "the driver's threads may still be at work while the process is taken apart, which can "
            "crash it. Releasing a queue does not wait.",
            fmt::format("call clFinish on queue {} before the end.", second.queue)};
  }
  if (finding.kind == "unflushed") {
    return {
        fmt::format("queue {} waits for a command of queue {}, which was not flushed", second.queue,
                    first.queue),
        "a runtime need not start a command until its queue is flushed, so the wait may never end.",
        fmt::format("call clFlush on queue {} after #{}.", first.queue, first.number)};
  }
  if (finding.kind == "foreign" && first.call.empty()) {
    return {fmt::format("{} of context {} is used in context {}", finding.memory,
                        finding.memory_context, second.context),
            "a memory object belongs to one context, even where a runtime accepts it in another.",
            "make a buffer in each context, and pass the data through the host."};
  }
  if (finding.kind == "foreign") {
    return {fmt::format("an event of context {} is waited for in context {}", first.context,
                        second.context),
            "an event orders commands of its own context only, even where a runtime accepts it in "
            "another.",
            "wait for it alone on the host, or let its callback set a user event of the other "
            "context."};
  }

  Explanation text = explain_race(finding, bytes);
  if (finding.kind == "mapped" && first.call.starts_with("clEnqueueMap")) {
    text = {
        fmt::format("a command uses {} while they are mapped", bytes),
        "bytes mapped for writing allow no command, and bytes mapped for reading no command that "
        "writes.",
        fmt::format("call clEnqueueUnmapMemObject first, and order #{} after it.", second.number)};
  }
  suggest_const(finding, text);
  return text;
}

}  // namespace cltour::check
