// Who gets which rows.
#include <cmath>
#include <mutex>
#include <utility>

#include "load_balance.hpp"

namespace {

class Balancer {
 public:
  Balancer(std::size_t rows, const std::array<Cost, 2>& costs) : rows_(rows), costs_(costs) {}

  Rows operator()(std::size_t device) {
    static std::mutex one_at_a_time;  // Static, because a Dealer must be copyable.
    const std::scoped_lock lock(one_at_a_time);
    const Cost& mine = costs_[device];
    const Cost& other = costs_[1 - device];
    const double now = cltour::host_ms();
    const auto left = static_cast<double>(rows_ - dealt_);

    // The rows that this device should take for both to end at the same moment. For a device that
    // is slow to start, that is none.
    const double other_ready = std::max(busy_until_[1 - device] - now, 0.0) + other.fixed_ms;
    double fair =
        (other_ready + left * other.row_ms - mine.fixed_ms) / (mine.row_ms + other.row_ms);
    // The costs are estimates. Where another batch is cheap, keep some rows back to correct them.
    if (fair * mine.row_ms > 8 * mine.fixed_ms) fair = std::ceil(0.8 * fair);
    if (stopped_[1 - device]) fair = left;

    const Rows rows{dealt_, static_cast<std::size_t>(std::clamp(std::round(fair), 0.0, left))};
    dealt_ += rows.count;
    stopped_[device] = rows.count == 0;
    busy_until_[device] = now + mine.fixed_ms + static_cast<double>(rows.count) * mine.row_ms;
    return rows;
  }

 private:
  std::size_t rows_;
  std::array<Cost, 2> costs_;
  std::size_t dealt_ = 0;
  std::array<double, 2> busy_until_{};
  std::array<bool, 2> stopped_{};
};

}  // namespace

Dealer fixed_split(std::size_t first_rows, std::size_t second_rows) {
  std::array<Rows, 2> parts = {Rows{0, first_rows}, Rows{first_rows, second_rows}};
  return [parts](std::size_t device) mutable { return std::exchange(parts[device], {}); };
}

Dealer balanced_split(std::size_t rows, const std::array<Cost, 2>& costs) {
  return Balancer(rows, costs);
}
