#include "journal.hpp"

#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>

namespace cltour::check {
namespace {

using nlohmann::json;

json describe(const Identity& command) {
  return {{"number", command.number},          {"call", command.site->call},
          {"kernel", command.site->kernel},    {"queue", command.queue},
          {"context", command.context},        {"blocking", command.blocking},
          {"in_callback", command.in_callback}};
}

json describe(const MemoryUse& use) {
  if (!use.command.site) return nullptr;
  constexpr std::array modes = {"", "reads", "may write", "writes"};
  json fields = describe(use.command);
  const Memory& memory = use.memory;
  fields["frames"] = frames_of(*use.command.site);
  fields["access"] = modes.at(static_cast<std::size_t>(use.mode));
  fields["argument"] = use.argument;
  fields["memory"] = {{"number", memory.number},
                      {"parent", memory.parent},
                      {"context", memory.context},
                      {"base", memory.base},
                      {"name", name_of(memory)}};
  return fields;
}

// One line can go wrong in several ways, and under Python one line builds every program. Repeats
// that differ only in their numbers are the same mistake.
std::size_t variant_of(const Mistake& mistake) {
  std::string words = mistake.what;
  std::erase_if(words, [](char c) { return c < 'A'; });
  return std::hash<std::string>()(words + mistake.source) + mistake.code;
}

}  // namespace

std::pair<ReportId, bool> Journal::count(std::string_view kind, const MemoryUse& first,
                                         const MemoryUse& second, std::size_t variant) {
  const Key key{first.command.site,
                first.argument.data(),
                second.command.site,
                second.argument.data(),
                variant,
                kind};
  const std::size_t overflow = header_->tallies.size() - 1;
  const auto known = ids_.find(key);
  const ReportId id = known != ids_.end() ? known->second : std::min(ids_.size(), overflow);
  repeat(id);
  const bool is_new = known == ids_.end() && id != overflow;
  if (is_new) ids_[key] = id;
  return {id, is_new};
}

ReportId Journal::add(const Finding& finding) {
  constexpr std::array kinds = {"race",          "mapped",     "unflushed", "foreign",
                                "uninitialized", "unfinished", "running"};
  const auto& [kind, first, second, bytes] = finding;
  const char* kind_name = kinds.at(static_cast<std::size_t>(kind));
  const auto [id, is_new] = count(kind_name, first, second, second.memory.number == 0);
  if (!is_new) return id;

  json around = json::array();
  for (const Recent& recent : recent_) {
    if (kind == Kind::unfinished || kind == Kind::running)
      break;  // Every site that enqueues work gets here.
    around.push_back(describe(recent.command));
    around.back()["waits"] = recent.waits;
  }
  write({{"id", id},
         {"at", header_->commands},
         {"kind", kind_name},
         {"is_warning", kind == Kind::uninitialized || kind == Kind::unfinished},
         {"only_at_exit", kind == Kind::unfinished},
         {"first", describe(first)},
         {"second", describe(second)},
         {"begin", bytes.begin},
         {"end", bytes.end},
         {"around", around}});
  return id;
}

ReportId Journal::add(const Mistake& mistake) {
  const std::size_t variant = variant_of(mistake);
  const auto [id, is_new] = count(mistake.kind, mistake.first, mistake.second, variant);
  if (!is_new) return id;
  write({{"id", id},
         {"at", header_->commands},
         {"kind", mistake.kind},
         {"is_warning", mistake.is_warning},
         {"what", mistake.what},
         {"why", mistake.why},
         {"fix", mistake.fix},
         {"first", describe(mistake.first)},
         {"second", describe(mistake.second)},
         {"only_at_exit", mistake.only_at_exit},
         {"variant", std::to_string(variant)},
         {"code", mistake.code},
         {"build_log", mistake.build_log},
         {"details", mistake.details},
         {"source", mistake.source}});
  return id;
}

void Journal::set(ReportId id, JournalHeader::Tally tally) {
  if (id + 1 < header_->tallies.size()) header_->tallies[id] = tally;
}

void Journal::not_checked(const std::string& what) {
  if (gaps_.insert(what).second) write({{"not_modelled", what}});
}

LogPage* Journal::add_log(const std::string& reply_file, const std::string& kernel) {
  static_assert(sizeof(LogPage) <= 4096);
  const std::size_t page = sysconf(_SC_PAGESIZE);
  write({{"log", logs_.path()}, {"offset", log_bytes_}, {"reply", reply_file}, {"kernel", kernel}});
  log_bytes_ += page;
  return static_cast<LogPage*>(logs_.extend(page));
}

void Journal::saw_command(const Identity& command, const Waits& waits) {
  ++header_->commands;
  recent_.push_back({command, waits});
  if (recent_.size() > 6) recent_.pop_front();
}

// Opened each time: a program may close descriptors that it does not know.
void Journal::write(const json& record) const {
  std::ofstream(file_.path(), std::ios::app) << as_text(record) + '\n';
}

}  // namespace cltour::check
