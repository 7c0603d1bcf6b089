// Reading the journal of each process, and adding them up.
#include <fstream>
#include <memory>
#include <set>

#include "profile.hpp"
#include "tools/intercept/launcher/launcher.hpp"

namespace cltour::trace {
namespace {

template <typename Record>
void copy_from(std::string_view body, Record& record) {
  std::memcpy(&record, body.data(), std::min(sizeof record, body.size()));
}

// Zeros may follow the JSON, and the parser stops at those.
template <typename Record>
Json about(std::string_view body) {
  return Json::parse(body.substr(sizeof(Record)));
}

class Reader {
 public:
  explicit Reader(Profile& profile) : profile_(profile) {}

  void read(const std::filesystem::path& journal) {
    const std::string name = journal.filename();
    profile_.processes.push_back({name.substr(0, name.find('-')), profile_.places.size()});
    std::ifstream file(journal, std::ios::binary);
    for (std::string chunk(chunk_size, 0); file.read(chunk.data(), chunk_size);) {
      RecordHead head{};
      for (std::string_view rest = chunk; rest.size() > sizeof head;
           rest.remove_prefix(head.size)) {
        copy_from(rest, head);
        if (head.size < sizeof head || head.size > rest.size()) break;
        add(head.type, rest.substr(sizeof head, head.size - sizeof head));
      }
    }
  }

  // A call that never returned took the rest of the run, unless other processes may have run on.
  void finish() {
    const auto end = std::llround(profile_.wall_ms * 1e6);
    for (NamedPlace& place : profile_.places) {
      place.calls += place.open_calls;
      if (place.open_calls == 0 || profile_.processes.size() > 1) continue;
      place.host_ns += end - place.open_since;
      busy_->add(place.activity, place.open_since, end);
    }
    Busy::Slice sum{};
    for (const Busy::Slice& slice : busy_->slices) busy_->add_to(sum, slice);
    std::ranges::transform(sum, profile_.activity_ms.begin(), in_ms);
  }

 private:
  void add(RecordHead::Type type, std::string_view body) {
    switch (type) {
      case RecordHead::busy:
        return add_busy(body);
      case RecordHead::place:
        return add_place(body);
      case RecordHead::kernel:
        return add_kernel(body);
      case RecordHead::build:
        return add_build(body);
      case RecordHead::interval:
        return copy_from(body, profile_.processes.back().intervals.emplace_back());
      case RecordHead::open_call:
        if (body[0] != 0) profile_.open_calls.emplace_back(body.substr(0, body.find('\0')));
        return;
      case RecordHead::none:
        return;
    }
  }

  void add_busy(std::string_view body) {
    const auto other = std::make_unique<Busy>();
    copy_from(body, *other);
    while (other->doublings < busy_->doublings) other->double_length();
    while (busy_->doublings < other->doublings) busy_->double_length();
    for (std::size_t i = 0; i < other->slices.size(); ++i)
      other->add_to(busy_->slices[i], other->slices[i]);
  }

  void add_place(std::string_view body) {
    const Json facts = about<Place>(body);
    NamedPlace& place = profile_.places.emplace_back();
    copy_from<Place>(body, place);
    facts.at("activity").get_to(place.activity);
    facts.at("call").get_to(place.call);
    facts.at("name").get_to(place.name);
    facts.at("device").get_to(place.device);
    facts.at("compute_units").get_to(place.compute_units);
    place.frames = facts.at("frames");
  }

  void add_kernel(std::string_view body) {
    const Json facts = about<Kernel>(body);
    Kernel kernel{};
    copy_from(body, kernel);
    profile_.kernels[facts.at("name")][facts.at("device")].add(kernel);
  }

  void add_build(std::string_view body) {
    Built built{};
    copy_from(body, built);
    if (builds_.insert(built.checksum).second) return;
    profile_.places.at(profile_.processes.back().first_place + built.place)
        .waste(Inefficiency::rebuilding)
        .add(built.ns);
  }

  Profile& profile_;
  std::unique_ptr<Busy> busy_ = std::make_unique<Busy>();
  std::set<std::uint64_t> builds_;
};

void add_commands(const NamedPlace& place, Profile& profile) {
  if (place.activity == Activity::kernels) {
    KernelTotal& total = profile.kernels[place.name][place.device];
    total.launches += place.commands;
    total.timed += place.timed;
    total.total_ms += in_ms(place.device_ns);
  } else {
    TransferTotal& total = profile.transfers[place.name];
    total.count += place.commands;
    total.bytes += place.bytes;
    total.timed += place.timed;
    total.timed_bytes += place.timed_bytes;
    total.total_ms += in_ms(place.device_ns);
  }
  if (place.device.empty()) return;  // The copy into a new buffer is no command.
  if (std::ranges::count(profile.devices, place.device) == 0)
    profile.devices.push_back(place.device);
  profile.timed += place.timed;
  profile.dummies += place.dummies;
  profile.failed += place.failed;
  profile.unfinished += place.commands - place.timed - place.dummies - place.failed;
}

void note_untimed(Profile& profile) {
  const auto note = [&](std::int64_t count, const char* why) {
    if (count > 0)
      profile.notes.push_back(
          fmt::format("{} could not be timed: {}.", counted(count, "command"), why));
  };
  note(profile.dummies, "the driver gives dummy timestamps, or none");
  note(profile.failed, "the status was an error");
  note(profile.unfinished, "the program ended first");
}

}  // namespace

std::string NamedPlace::site() const {
  return intercept::find_call_site(frames).place;
}

void KernelTotal::add(const Kernel& other) {
  const bool is_first = record.shape == Shape{};
  record.shapes_vary |= other.shapes_vary || (!is_first && record.shape != other.shape);
  if (is_first || other.longest_ns > record.longest_ns) {
    record.longest_ns = other.longest_ns;
    record.describe(other.shape, other.private_bytes, other.local_bytes);
  }
  std::ranges::transform(record.launches_by_time, other.launches_by_time,
                         record.launches_by_time.begin(), std::plus());
}

void KernelTotal::add(const KernelTotal& other) {
  launches += other.launches;
  timed += other.timed;
  total_ms += other.total_ms;
  add(other.record);
}

double KernelTotal::median_ms() const {
  if (timed <= 2) return total_ms / static_cast<double>(timed);
  const auto ns_at = [&](std::int64_t rank) {
    std::size_t step = 0;
    while (step + 1 < record.launches_by_time.size() &&
           (rank -= record.launches_by_time[step]) >= 0)
      ++step;
    return Kernel::ns_of(step);
  };
  return (ns_at((timed - 1) / 2) + ns_at(timed / 2)) / 2e6;
}

Profile read_journals(const std::filesystem::path& folder, double wall_ms) {
  Profile profile{.wall_ms = wall_ms};
  Reader reader(profile);
  // By process ID, which is nearly always the order in which they started.
  std::multimap<int, std::filesystem::path> journals;
  for (const auto& file : std::filesystem::directory_iterator(folder))
    journals.emplace(std::atoi(file.path().filename().c_str()), file.path());
  for (const auto& [process, journal] : journals) reader.read(journal);
  reader.finish();
  for (const NamedPlace& place : profile.places) {
    if (place.commands > 0) add_commands(place, profile);
  }
  note_untimed(profile);
  return profile;
}

}  // namespace cltour::trace
