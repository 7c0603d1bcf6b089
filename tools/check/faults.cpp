#include "faults.hpp"

namespace cltour::check {
namespace {

const Json& read_reply(const std::string& file) {
  static std::map<std::string, Json> replies;
  if (!replies.contains(file)) replies[file] = Json::from_cbor(read_bytes(file, 1024));
  return replies[file];
}

LogPage read_page(const Json& record) {
  static std::map<std::string, std::string> files;
  const std::string file = record.at("log");
  if (!files.contains(file)) files[file] = read_bytes(file, 1024);
  LogPage page{};
  const std::size_t offset = record.at("offset");
  if (offset + sizeof page <= files[file].size())
    std::memcpy(&page, &files[file][offset], sizeof page);
  return page;
}

bool is_whole(const cltour_Shape& shape) {
  return std::ranges::min(shape.global_size) > 0 && std::ranges::min(shape.local_size) > 0;
}

// Or nothing, if the fault is the kernel's.
std::string what_was_not_checked(const Fault& fault) {
  switch (fault.seen.kind) {
    case CLTOUR_UNKNOWN_POINTER:
      return fmt::format("the access at {}, whose pointer could not be followed",
                         fault.line.place());
    case CLTOUR_UNWATCHED_GROUP:
      return fmt::format(
          "races in the local memory of all but {} groups of kernel {}, for lack of memory",
          fault.seen.offset, fault.kernel);
    case CLTOUR_TOO_MANY_BARRIERS:
      return fmt::format("races within a group of kernel {}, after {} barriers", fault.kernel,
                         fault.seen.offset);
    default:
      return {};
  }
}

// The races of one missing barrier, or the accesses of one wrong index, can be on many lines.
bool is_same_mistake(const Diagnosis& one, const Diagnosis& other) {
  if (one.kind != other.kind || !one.inside || !other.inside) return false;
  if (one.inside->places[0] == other.inside->places[0] && one.inside->text == other.inside->text)
    return true;
  if (one.second.kernel != other.second.kernel || one.inside->subject.empty()) return false;
  return one.inside->subject == other.inside->subject ||
         (!one.memory.empty() && one.memory == other.memory);
}

void fold(std::vector<Diagnosis>& reports) {
  std::vector<Diagnosis> kept;
  for (const Diagnosis& report : reports) {
    const auto first = std::ranges::find_if(
        kept, [&](const Diagnosis& one) { return is_same_mistake(one, report); });
    if (first == kept.end()) {
      kept.push_back(report);
      continue;
    }
    first->count = std::max(first->count, report.count);
    std::vector<std::string>& places = first->inside->places;
    for (const std::string& place : report.inside->places) {
      if (std::ranges::count(places, place) > 0) continue;
      places.push_back(place);
      first->details += "also at " + place + '\n';
    }
  }
  reports = kept;
}

}  // namespace

std::set<std::string> read_logs(const std::vector<Json>& logs,
                                const std::map<std::size_t, Json>& callers, Journals& journals) {
  std::set<std::string> still_running;
  for (const Json& record : logs) {
    const auto [log, enqueued, for_races] = read_page(record);
    const std::string kernel = record.at("kernel"), reply_file = record.at("reply");
    const std::uint32_t ended = std::min(log.launches, enqueued);
    journals.launches.checked += ended;
    journals.launches.for_races += std::min(for_races, ended);
    if (ended < enqueued) {
      journals.launches.unchecked["it had not ended when the program did"][kernel] +=
          enqueued - ended;
      still_running.insert(kernel);
    }
    if (log.faults > CLTOUR_MOST_FAULTS)
      journals.not_modelled.insert(
          fmt::format("faults past the first {} of kernel {}", +CLTOUR_MOST_FAULTS, kernel));

    for (cltour_Fault seen :
         std::span(log.fault, std::min<std::size_t>(log.faults, CLTOUR_MOST_FAULTS))) {
      if (seen.ordinal == log.latest.ordinal) seen.shape = log.latest;
      const Json& reply = read_reply(reply_file);
      const Json& sites = reply.at("sites");
      // A kernel that was not checked may have written anywhere, and a copy may be half made.
      if (!is_whole(seen.shape) || seen.kind >= CLTOUR_KINDS ||
          std::max(seen.site, seen.other_site) >= sites.size() ||
          seen.object >= reply.at("objects").size()) {
        journals.not_modelled.insert("a fault in kernel " + kernel + ", whose record is damaged");
        continue;
      }
      Fault fault{seen, kernel, sites[seen.site], sites[seen.other_site],
                  reply["objects"][seen.object]};
      if (callers.contains(seen.shape.caller))
        fault.launch = read_command(callers.at(seen.shape.caller));
      std::vector<std::string> near = journals.command;
      near.push_back(reply.at("folder"));
      near.push_back(fault.launch.site.substr(0, fault.launch.site.rfind(':')));
      fault.line = find_source_line(reply, fault.site, near);
      fault.other_line = find_source_line(reply, fault.other_site, near);

      if (const std::string gap = what_was_not_checked(fault); !gap.empty()) {
        journals.not_modelled.insert(gap);
      } else {
        const Diagnosis report = report_fault(fault);
        (report.is_warning ? journals.warnings : journals.findings).push_back(report);
      }
    }
  }
  return still_running;
}

void fold_faults(Journals& journals) {
  for (std::vector<Diagnosis>* reports : {&journals.findings, &journals.warnings}) {
    std::ranges::stable_sort(*reports, {}, &Diagnosis::at);
    fold(*reports);
  }
  // A finding explains a NaN in its kernel, and writes of one value to the same memory.
  std::erase_if(journals.warnings, [&](const Diagnosis& warning) {
    return warning.inside && std::ranges::any_of(journals.findings, [&](const Diagnosis& finding) {
             const bool is_cause =
                 finding.second.kernel == warning.second.kernel && finding.at <= warning.at;
             return finding.inside &&
                    (warning.kind == "nan" ? is_cause : is_same_mistake(finding, warning));
           });
  });
}

}  // namespace cltour::check
