#include "queue_sync.hpp"

using namespace cltour;

Options parse_options(int argc, char** argv) {
  const std::vector<Way> ways = {
      {"barrier", with_barrier, "two barriers and an event"},
      {"events", with_events, "a wait list on every command"},
      {"marker", with_marker, "markers named in wait lists"},
      {"host-wait", with_host_wait, "clWaitForEvents between the steps"},
      {"finish", with_finish, "clFinish between the steps"},
      {"in-order", with_in_order_queue, "an in-order queue"},
      {"none", without_barrier, "no barrier before the read", true},
      {"upload-wait", without_upload_wait, "no wait for the uploads", true},
      {"kernel-event", without_kernel_event, "no event from the add to the multiply", true}};

  Options options;
  std::string sync;
  std::string omit;
  CommandLine command_line(
      "cltour-queue-sync", "Orders five commands on an out-of-order queue.",
      {"cltour-queue-sync", "cltour-queue-sync --sync events --svg events.svg",
       "cltour-queue-sync --sync none", "cltour-queue-sync --omit upload-wait"});
  command_line.common(options, Draws::timeline);
  command_line.choice("--sync", sync,
                      {"barrier", "events", "marker", "host-wait", "finish", "in-order", "none"},
                      "Run one way only");
  command_line.choice("--omit", omit, {"upload-wait", "kernel-event"},
                      "Leave a link out of the barrier chain");
  command_line.count("--size", options.size, "Elements (default 1048576)");
  command_line.parse(argc, argv);

  if (!omit.empty() && !sync.empty() && sync != "barrier") {
    throw Error(
        Failure::bad_input,
        fmt::format("--omit breaks the barrier chain, so it cannot go with --sync {}", sync));
  }
  const std::string& wanted = omit.empty() ? sync : omit;
  for (const Way& way : ways) {
    if (wanted.empty() ? !way.is_mistake : way.name == wanted) options.ways.push_back(way);
  }
  return options;
}

std::size_t size_for(const Options& options, const cl::Device& device) {
  if (!supports_out_of_order(device) && options.ways.front().run != with_in_order_queue) {
    throw Error(
        Failure::unsupported,
        fmt::format("{} has no out-of-order queues. Try --sync in-order, or another --device",
                    device_name(device)));
  }
  if (options.size == 0) return is_simulator(device) ? 1024 : 1 << 20;
  // Each way keeps its four buffers until the report.
  check_vectors_fit(4 * options.ways.size(), options.size, device);
  return options.size;
}
