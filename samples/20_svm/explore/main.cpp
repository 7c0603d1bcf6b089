#include <numeric>

#include "lesson.hpp"
#include "picture.hpp"
#include "support/support.hpp"

using namespace cltour;

namespace {

struct Options : CommonOptions {
  std::string grain, mistake;
  std::size_t nodes = 0, repeats = 5;
};

struct Job {
  cl::CommandQueue queue;
  cl::Program program;
  cl::Kernel search;
  std::vector<cl_uint> keys, wanted;  ///< The first half of `wanted` is `keys`.
};

struct Search {
  double kernel_ms = 0, handover_ms = 0;
};

Options parse_options(int argc, char** argv) {
  Options options;
  CommandLine command_line("cltour-svm", "Searches a tree of pointers in shared virtual memory.",
                           {"cltour-svm --grain fine --size 1000000", "cltour-svm --mistake copy"});
  command_line.common(options, Draws::picture);
  command_line.choice("--grain", options.grain, {"coarse", "fine"}, "Only this kind of memory");
  command_line.count("--size", options.nodes, "Nodes in the tree (default 65536)", 1 << 24);
  command_line.count("--repeat", options.repeats, "Timed searches", 1000);
  command_line.choice("--mistake", options.mistake, {"copy", "no-map", "no-wait"},
                      "Make a mistake");
  command_line.parse(argc, argv);
  if (!options.grain.empty() && !options.mistake.empty())
    throw bad_input("choose one of --grain and --mistake: each mistake has its own kind of memory");
  if (options.mistake == "copy" && options.nodes == 1)
    throw bad_input("--mistake copy needs a --size of 2 or more, since one node has no links");
  return options;
}

const char* name_of(Grain grain) {
  return grain == Grain::fine ? "fine" : "coarse";
}

Verdict check_answers(const Shared& shared, const std::vector<const Node*>& answers) {
  const std::size_t nodes = shared.nodes.size();
  std::size_t wrong = 0, unwritten = 0;
  for (std::size_t i = 0; i < answers.size(); ++i) {
    wrong += answers[i] != (i < nodes ? &shared.nodes[i] : nullptr);
    unwritten += answers[i] == shared.nodes.data() + nodes;
  }
  if (wrong == 0) return {true, fmt::format("all {} pointers match the host's", answers.size())};
  return {false, fmt::format("in {}-grained memory, {} of {} pointers differ; {} are still poison",
                             name_of(shared.grain), wrong, answers.size(), unwritten)};
}

// The handover gives the memory to the host and back. It is timed as for a host that changes one
// node, and does not say which.
Search search_once(const Job& job, const Shared& shared, std::vector<Verdict>& verdicts) {
  write_tree(shared, job.keys, job.wanted);
  job.queue.finish();
  const Stopwatch kernel;
  enqueue_search(shared, job.search);
  job.queue.finish();
  const double kernel_ms = kernel.ms();

  const Stopwatch handover;
  begin_host_access(shared, CL_MAP_READ | CL_MAP_WRITE);
  end_host_access(shared);
  job.queue.finish();
  const double handover_ms = handover.ms();
  verdicts.push_back(check_answers(shared, read_answers(shared)));
  return {kernel_ms, handover_ms};
}

Verdict search_each(Report& report, const Job& job, const std::vector<Grain>& grains,
                    std::size_t repeats) {
  const Progress progress("searching");
  Table table;
  std::vector<Verdict> verdicts;
  for (const Grain grain : grains) {
    const Shared shared = share(job.queue, grain, job.keys.size(), job.wanted.size());
    search_once(job, shared, verdicts);  // The first launch is slow.
    std::vector<Search> searches(repeats);
    for (Search& search : searches) search = search_once(job, shared, verdicts);
    const double kernel_ms = median(searches, &Search::kernel_ms).kernel_ms;
    const double handover_ms = median(searches, &Search::handover_ms).handover_ms;
    table.push_back({{"grain", name_of(grain), "memory", "{}-grained"},
                     {"search_ms", kernel_ms, "search ms", "{:.3f}"},
                     {"handover_ms", handover_ms, "to the host and back ms", "{:.3f}"}});
  }
  report.say("\n{} searches in a tree of {} nodes; {} is shared", job.wanted.size(),
             job.keys.size(),
             format_bytes(job.keys.size() * sizeof(Node) + job.wanted.size() * sizeof(Query)));
  report.show_table("runs", table);
  return first_wrong(verdicts);
}

// To follow such links could crash the device, so the kernel only looks at where they lead.
Verdict copy_into_buffer(const Report& report, const Job& job) {
  report.say("\nThe tree is built in a std::vector, and copied into an ordinary buffer.");
  std::vector<Node> nodes(job.keys.size());
  link_tree(nodes, job.keys);
  std::vector<cl_uint> strays(nodes.size());
  const cl::Context context = job.queue.getInfo<CL_QUEUE_CONTEXT>();
  const cl::Buffer copy = buffer_from(context, nodes), counts = buffer_from(context, strays);
  cl::Kernel kernel = make_kernel(job.program, "count_strays");
  set_args(kernel, copy, counts);
  job.queue.enqueueNDRangeKernel(kernel, cl::NullRange, nodes.size());
  job.queue.enqueueReadBuffer(counts, CL_TRUE, 0, bytes_of(strays), strays.data());
  const std::size_t total = std::accumulate(strays.begin(), strays.end(), std::size_t{0});
  return verdict_on_mistake({total == 0, fmt::format("{} of the {} links lead out of the buffer",
                                                     total, nodes.size() - 1)},
                            "no link leads out of the buffer");
}

std::vector<const Node*> peek_at_answers(const Shared& shared) {
  std::vector<const Node*> answers(shared.queries.size());
  std::ranges::transform(shared.queries, answers.begin(), &Query::found);
  return answers;
}

Verdict read_without_map(const Report& report, const Job& job) {
  report.say(
      "\nThe host waits for the kernel, then reads coarse-grained memory without mapping it.");
  const Shared shared = share(job.queue, Grain::coarse, job.keys.size(), job.wanted.size());
  write_tree(shared, job.keys, job.wanted);
  enqueue_search(shared, job.search);
  job.queue.finish();
  return verdict_on_mistake(check_answers(shared, peek_at_answers(shared)),
                            "this driver keeps no second copy");
}

// As in lesson 7, a user event holds the kernel back, so that the host wins the race every time.
Verdict read_without_wait(const Report& report, const Job& job) {
  report.say("\nThe host reads fine-grained memory without waiting for the kernel.");
  const Shared shared = share(job.queue, Grain::fine, job.keys.size(), job.wanted.size());
  write_tree(shared, job.keys, job.wanted);
  cl::UserEvent gate(job.queue.getInfo<CL_QUEUE_CONTEXT>());
  const std::vector<cl::Event> after_gate = {gate};
  job.queue.enqueueBarrierWithWaitList(&after_gate);
  // Opened on an exception too, since freeing the memory waits for the queue.
  const std::shared_ptr<void> opener(nullptr,
                                     [&](void*) { clSetUserEventStatus(gate(), CL_COMPLETE); });
  enqueue_search(shared, job.search);
  return verdict_on_mistake(check_answers(shared, peek_at_answers(shared)),
                            "the kernel had finished before the host looked");
}

int explore(int argc, char** argv, Report& report) {
  Options options = parse_options(argc, argv);
  pin_pocl_threads();
  const cl::Device device = select_device(options.device);
  report.show_device(device);
  std::vector<Grain> grains = grains_of(device);
  const bool has_fine = grains.back() == Grain::fine;
  report.say("Shared virtual memory: coarse-grained {}", has_fine ? "and fine-grained" : "only");
  if (!has_fine && (options.grain == "fine" || options.mistake == "no-wait")) {
    throw Error(Failure::unsupported,
                device_name(device) + " has no fine-grained shared virtual memory");
  }
  if (!options.grain.empty()) grains = {options.grain == "fine" ? Grain::fine : Grain::coarse};

  constexpr std::size_t floats_a_node = std::max(sizeof(Node), 2 * sizeof(Query)) / sizeof(float);
  if (options.nodes == 0)
    options.nodes = suitable_length(device, 65536 * floats_a_node) / floats_a_node;
  const auto nodes = static_cast<double>(options.nodes);
  check_buffers_fit({nodes * sizeof(Node), 2 * nodes * sizeof(Query)}, device, "the tree");
  const cl::Context context(device);
  const cl::Program program = build_for_svm(context, options.kernel("tree.cl"));
  const Job job{cl::CommandQueue(context, device), program, make_kernel(program, "search"),
                scattered_keys(options.nodes), scattered_keys(2 * options.nodes)};

  report.add({{"fine_grained", has_fine}});
  const Verdict verdict = options.mistake == "copy"     ? copy_into_buffer(report, job)
                          : options.mistake == "no-map" ? read_without_map(report, job)
                          : options.mistake == "no-wait"
                              ? read_without_wait(report, job)
                              : search_each(report, job, grains, options.repeats);
  if (!options.svg.empty()) draw_search(job.queue, job.search, options.svg);
  return report.show_verdict(verdict);
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, explore);
}
