#include "unwritten.hpp"

namespace cltour::check {
namespace {

// Past this many separate runs, all counts as written, so that the memory needed has a bound.
constexpr std::size_t most_unwritten_runs = 4096;

}  // namespace

Unwritten::Unwritten(std::uint64_t size) {
  if (size > 0) begin_by_end_[size] = 0;
}

void Unwritten::write(const Region& region) {
  if (region.size() == 0) return;
  for (std::uint64_t position = 0; !begin_by_end_.empty() && position < region.end();) {
    const Bytes written = region.run_after(position);
    position = written.end;
    auto run = begin_by_end_.upper_bound(written.begin);
    while (run != begin_by_end_.end() && run->second < written.end) {
      if (run->second < written.begin) begin_by_end_[written.begin] = run->second;
      if (run->first > written.end) {
        run->second = written.end;
        break;
      }
      run = begin_by_end_.erase(run);
    }
    if (begin_by_end_.size() > most_unwritten_runs) begin_by_end_.clear();
  }
}

std::optional<Bytes> Unwritten::first_in(const Region& region) const {
  for (auto run = begin_by_end_.upper_bound(region.start);
       run != begin_by_end_.end() && run->second < region.end(); ++run) {
    if (const auto bytes = overlap({run->second, run->first - run->second}, region)) return bytes;
  }
  return std::nullopt;
}

}  // namespace cltour::check
