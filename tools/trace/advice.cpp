// What to try. Each piece has a bound on what it can save, and is given only if that is worthwhile.
#include <sys/mman.h>
#include <unistd.h>

#include "profile.hpp"

namespace cltour::trace {
namespace {

constexpr double worthwhile_share = 0.1;

// What it costs on this machine to touch a page for the first time.
double page_fault_ns() {
  constexpr std::size_t pages = 256;  // Too few for a huge page.
  const std::size_t page = getpagesize();
  void* memory = mmap(nullptr, pages * page, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return 0;
  std::vector<double> ns;
  for (std::size_t i = 0; i < pages; ++i) {
    const Stopwatch stopwatch;
    static_cast<volatile char*>(memory)[i * page] = 1;
    ns.push_back(stopwatch.ms() * 1e6);
  }
  munmap(memory, pages * page);
  return median(ns);
}

/// One inefficiency over the whole run, and the place where it costs most.
struct Found {
  Waste total{};
  const NamedPlace* worst = nullptr;
  Shape shape{};

  double ms() const { return in_ms(total.ns); }
  std::string bytes() const { return format_bytes(static_cast<double>(total.bytes)); }
};

Found find_inefficiency(const Profile& profile, Inefficiency inefficiency) {
  Found found;
  std::int64_t worst_ns = -1;
  for (const NamedPlace& place : profile.places) {
    const Waste& waste = place.waste(inefficiency);
    if (waste.count == 0) continue;
    static const double fault_ns = page_fault_ns();
    const std::int64_t ns =
        waste.ns + std::llround(fault_ns * static_cast<double>(waste.page_faults));
    found.total.count += waste.count;
    found.total.ns += ns;
    found.total.bytes += waste.bytes;
    if (ns <= worst_ns) continue;
    worst_ns = ns;
    found.worst = &place;
    found.shape = waste.shape;
  }
  return found;
}

struct Rule {
  Inefficiency inefficiency;
  std::int64_t least_count;  ///< Fewer than this are not worth advice.
  const char *kind, *lesson;
  std::string (*what)(const Found&);
  const char* fix;
};

constexpr Rule rules[] = {
    {Inefficiency::rebuilding, 2, "rebuilding", "19_binaries",
     [](const Found& found) {
       return fmt::format("{} builds repeated an earlier one, and took {:.1f} ms.",
                          found.total.count, found.ms());
     },
     "build once, and keep the program and its kernels. From one process to the next, keep its "
     "binary."},
    {Inefficiency::remaking, 8, "buffers-in-a-loop", "05_profiling",
     [](const Found& found) {
       return fmt::format(
           "{} buffers or images ({}) replaced one of about the same size. Making them, first "
           "touching them and releasing them took about {:.1f} ms.",
           found.total.count, found.bytes(), found.ms());
     },
     "make them once, before the loop, and use them again."},
    {Inefficiency::reuploading, 2, "unchanged-upload", "05_profiling",
     [](const Found& found) {
       return fmt::format(
           "{} uploads ({}) sent the same data as the one before, and took {:.1f} ms.",
           found.total.count, found.bytes(), found.ms());
     },
     "upload it once. If a kernel overwrites it, restore it on the device, with a copy or a fill."},
    {Inefficiency::waiting, 16, "waiting", "07_queue_sync",
     [](const Found& found) {
       return fmt::format(
           "the host waited {} times after a short launch, for {:.1f} ms more than the commands "
           "ran.",
           found.total.count, found.ms());
     },
     "enqueue many launches, and wait once, when the host needs a result. An in-order queue keeps "
     "them in order by itself."},
    {Inefficiency::tiny_transfers, 16, "tiny-transfers", "18_overlap",
     [](const Found& found) {
       return fmt::format(
           "the host waited {} times for a tiny transfer ({} in all), for {:.1f} ms.",
           found.total.count, found.bytes(), found.ms());
     },
     "move the whole range in one transfer, or map it once, and work on it on the host. If the "
     "pieces lie far apart, enqueue them all without blocking, and wait once."},
    {Inefficiency::few_items, 1, "few-work-items", "11_memory",
     [](const Found& found) {
       return fmt::format(
           "kernel {} ran with global size {} and local size {}, which leaves some of the {} "
           "compute units with no work-group.",
           found.worst->name, format_size(found.shape.global), format_size(found.shape.local),
           found.worst->compute_units);
     },
     "split the work among more work-items and groups, or put several launches into one."},
    {Inefficiency::awkward_groups, 1, "local-size", "09_work_groups",
     [](const Found& found) {
       return fmt::format(
           "kernel {} ran with global size {} and local size {}, so its groups fill few of the "
           "lanes that a compute unit runs side by side.",
           found.worst->name, format_size(found.shape.global), format_size(found.shape.local));
     },
     "capture a launch with --capture, and let cltour-run --sweep time the local sizes that fit. "
     "If few do, round the global size up, and let the extra items return."}};

// Copies and fills stay on the device, so they are work like a kernel's.
std::optional<Advice> weigh_transfers(const Profile& profile) {
  double kernels_ms = 0, transfers_ms = 0, bytes = 0;
  const NamedPlace* worst = nullptr;
  for (const NamedPlace& place : profile.places) {
    if (place.activity == Activity::kernels) kernels_ms += in_ms(place.device_ns);
    if (place.activity != Activity::transfers || place.name == "copy" || place.name == "fill")
      continue;
    transfers_ms += in_ms(place.device_ns);
    bytes += static_cast<double>(place.timed_bytes);
    if (!worst || place.device_ns > worst->device_ns) worst = &place;
  }
  if (kernels_ms == 0 || transfers_ms <= kernels_ms || profile.unfinished > profile.timed)
    return {};
  return Advice{
      "transfers",
      fmt::format(
          "moving {} to and from the device took {:.1f} ms, and the kernels only {:.1f} ms.",
          format_bytes(bytes), transfers_ms, kernels_ms),
      "keep the data on the device from one kernel to the next, and read back only what the host "
      "needs. What must move can move while a kernel runs.",
      "18_overlap",
      worst->call,
      worst->site(),
      std::min(transfers_ms, profile.ms_of(Activity::transfers))};
}

}  // namespace

std::vector<Advice> advise(const Profile& profile) {
  const double worthwhile_ms = worthwhile_share * profile.wall_ms;
  std::vector<Advice> advice;
  if (auto transfers = weigh_transfers(profile); transfers && transfers->saves_ms >= worthwhile_ms)
    advice.push_back(*transfers);
  for (const Rule& rule : rules) {
    const Found found = find_inefficiency(profile, rule.inefficiency);
    if (found.total.count < rule.least_count) continue;
    // Commands and threads may run side by side, so their times can add up to more than passed.
    const bool is_of_kernels = found.worst->activity == Activity::kernels;
    const double saves_ms =
        std::min(found.ms(), is_of_kernels ? profile.ms_of(Activity::kernels) : profile.wall_ms);
    if (saves_ms < worthwhile_ms) continue;
    advice.push_back({rule.kind, rule.what(found), rule.fix, rule.lesson, found.worst->call,
                      found.worst->site(), saves_ms});
  }
  for (Advice& one : advice) one.lesson = fmt::format("samples/{}/README.md", one.lesson);
  std::ranges::sort(advice, std::greater(), &Advice::saves_ms);
  return advice;
}

}  // namespace cltour::trace
