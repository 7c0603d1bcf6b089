// Counts the objects that the program holds, by the site that made them.
#pragma once

#include <optional>
#include <unordered_map>

#include "journal.hpp"
#include "tools/intercept/inside/objects.hpp"

namespace cltour::check {

class Leaks {
 public:
  explicit Leaks(Journal& journal) : journal_(journal) {}

  /// The journal is kept up to date, since a program can release objects until its last moment.
  void count(const Object& object, int change);

 private:
  struct Held {
    JournalHeader::Tally tally{};
    std::optional<ReportId> report;
  };

  Journal& journal_;
  std::unordered_map<const Site*, Held> by_site_;
};

}  // namespace cltour::check
