// Writes findings down as they are made, folding repeats.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "../model/finding.hpp"
#include "journal_format.hpp"

namespace cltour::check {

class Journal : public Findings {
 public:
  Journal();

  std::size_t add(const Finding& finding) override;
  void withdraw(std::size_t ticket) override { --header_->counts[ticket]; }
  void not_modelled(const std::string& what);

  /// Keeps the latest few, which a picture of a finding shows around it.
  void saw_command(const Identity& command, std::vector<Number> waits);
  void set_unjudged(std::size_t commands) { header_->unjudged = commands; }

 private:
  struct Recent {
    Identity command;
    std::vector<Number> waits;
  };
  using Key = std::tuple<Kind, const Site*, const char*, const Site*, const char*, bool>;

  void write_line(const std::string& json) const;

  std::string file_;
  JournalHeader* header_ = nullptr;
  std::map<Key, std::size_t> tickets_;
  std::set<std::string> gaps_;
  std::deque<Recent> recent_;
};

}  // namespace cltour::check
