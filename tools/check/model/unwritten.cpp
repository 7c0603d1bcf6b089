#include "unwritten.hpp"

namespace cltour::check {

Unwritten::Unwritten(std::uint64_t size) {
  if (size > 0) begin_by_end_[size] = 0;
}

bool Unwritten::write(const Region& region) {
  if (region.size() == 0) return true;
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
    if (begin_by_end_.size() <= most_runs) continue;
    begin_by_end_.clear();
    return false;
  }
  return true;
}

std::optional<Bytes> Unwritten::first_in(const Region& region) const {
  for (std::uint64_t position = 0; region.size() > 0 && position < region.end();) {
    const Bytes read = region.run_after(position);
    const auto run = begin_by_end_.upper_bound(read.begin);
    if (run == begin_by_end_.end()) break;
    position = std::max(read.begin, run->second);
    if (position < read.end) return Bytes{position, std::min(read.end, run->first)};
  }
  return std::nullopt;
}

}  // namespace cltour::check
