// A timeline in the terminal, as SVG, and as a Chrome trace.
#include <algorithm>
#include <cmath>

#include "support/draw/svg.hpp"
#include "support/draw/timeline.hpp"
#include "support/os/output.hpp"
#include "support/report/console.hpp"

namespace cltour {
namespace {

double longest_ms(const std::vector<Timeline>& timelines) {
  double longest = 0;
  for (const Timeline& timeline : timelines) longest = std::max(longest, timeline.length());
  return longest;
}

std::size_t longest_lane_name(const std::vector<Timeline>& timelines) {
  std::size_t longest = 0;
  for (const Timeline& timeline : timelines) {
    for (const Span& span : timeline.spans) longest = std::max(longest, span.lane.size());
  }
  return longest;
}

std::vector<Span> spans_in(const Timeline& timeline, const std::string& lane) {
  const double zero = timeline.origin();
  std::vector<Span> spans;
  for (const Span& span : timeline.spans) {
    if (span.lane != lane) continue;
    spans.push_back({lane, span.label, span.queued - zero, span.start - zero, span.end - zero});
  }
  return spans;
}

std::string text_bar(const std::vector<Span>& spans, double scale_ms) {
  constexpr int columns = 60;
  const auto column = [scale_ms](double ms) {
    return std::clamp(static_cast<int>(ms / scale_ms * columns), 0, columns - 1);
  };
  std::string bar(columns, ' ');
  if (spans.size() == 1) {
    for (int i = column(spans[0].queued); i < column(spans[0].start); ++i) bar[i] = '.';
  }
  for (std::size_t n = 0; n < spans.size(); ++n) {
    // Neighbours in a lane take turns, so that each can be told from the next.
    for (int i = column(spans[n].start); i <= column(spans[n].end); ++i) bar[i] = n % 2 ? '=' : '#';
  }
  return bar;
}

// 1, 2 or 5 times a power of ten, giving at most ten ticks.
double tick_step(double length) {
  const double power = std::pow(10.0, std::floor(std::log10(length / 10)));
  for (const double factor : {1.0, 2.0, 5.0}) {
    if (length / (factor * power) <= 10) return factor * power;
  }
  return 10 * power;
}

class TimelinePicture {
 public:
  explicit TimelinePicture(const std::vector<Timeline>& timelines)
      : left_(static_cast<double>(longest_lane_name(timelines)) * 7.5 + 16),
        scale_ms_(longest_ms(timelines)) {
    for (const Timeline& timeline : timelines) draw(timeline);
    if (any_queued_)
      svg_.text({left_, y_ - 10}, "A dashed line is a wait in the queue.", faint_text);
  }

  const Svg& svg() const { return svg_; }

 private:
  static constexpr double row = 26;

  double x(double ms) const { return left_ + ms / scale_ms_ * 680; }

  void draw(const Timeline& timeline) {
    svg_.text({0, y_}, timeline.title, title_text);
    y_ += 20;
    const double bottom = y_ + row * static_cast<double>(timeline.lanes().size());
    const double step = tick_step(scale_ms_);
    for (int tick = 0; tick * step <= scale_ms_; ++tick) {
      svg_.line({x(tick * step), y_}, {x(tick * step), bottom}, grey_fill);
      svg_.text({x(tick * step), bottom + 10}, fmt::format("{:g} ms", tick * step),
                {.size = 11, .anchor = "middle", .colour = faint_ink});
    }
    std::map<std::string, double> middle;
    for (const std::string& lane : timeline.lanes()) {
      middle[lane] = y_ + row / 2;
      svg_.text({left_ - 10, y_ + row / 2}, lane, {.anchor = "end"});
      const std::vector<Span> spans = spans_in(timeline, lane);
      if (spans.size() == 1 && spans[0].queued < spans[0].start) {
        any_queued_ = true;
        svg_.line({x(spans[0].queued), y_ + row / 2}, {x(spans[0].start), y_ + row / 2}, faint_ink,
                  true);
      }
      for (const Span& span : spans) draw(span);
      y_ += row;
    }
    for (const Wait& wait : timeline.waits) {
      const Point from{x(spans_in(timeline, wait.from)[0].end), middle[wait.from]};
      const Point to{x(spans_in(timeline, wait.to)[0].start), middle[wait.to]};
      if (!wait.top.empty()) {
        const double top = middle[wait.top] - row / 2;
        svg_.box({from.x - 1, top}, 3, bottom - top, alarm_ink, "none");
      } else {
        svg_.arrow({from.x - 3, from.y}, {to.x + 3, to.y}, alarm_ink);
      }
      svg_.text({from.x + 7, from.y}, wait.label, {.size = 12, .colour = alarm_ink, .bold = true});
    }
    y_ += 44;
  }

  void draw(const Span& span) {
    const auto colour =
        colours_.try_emplace(span.label.substr(0, span.label.find(' ')), colours_.size());
    const double width = std::max(x(span.end) - x(span.start), 2.0);
    svg_.box({x(span.start), y_ + 3}, width, row - 6, fill_colour(colour.first->second), faint_ink,
             fmt::format("{}: {:.3f} ms", span.label, span.end - span.start));
    if (text_width(span.label, 12) + 4 < width) {
      svg_.text({x(span.start) + width / 2, y_ + row / 2}, span.label, centred_text);
    }
  }

  Svg svg_;
  double left_;
  double scale_ms_;
  double y_ = 6;
  bool any_queued_ = false;
  std::map<std::string, std::size_t> colours_;
};

// Each timeline is a "process" and each lane a "thread". Times are in microseconds.
Json chrome_trace(const std::vector<Timeline>& timelines) {
  Json events = Json::array();
  int process = 0;
  int thread = 0;
  const auto name = [&](const char* what, const std::string& text) {
    events.push_back({{"name", what},
                      {"ph", "M"},
                      {"pid", process},
                      {"tid", thread},
                      {"args", {{"name", text}}}});
  };
  for (const Timeline& timeline : timelines) {
    ++process;
    name("process_name", timeline.title);
    for (const std::string& lane : timeline.lanes()) {
      ++thread;
      name("thread_name", lane);
      for (const Span& span : spans_in(timeline, lane)) {
        events.push_back({{"name", span.label},
                          {"ph", "X"},
                          {"pid", process},
                          {"tid", thread},
                          {"ts", span.start * 1000},
                          {"dur", (span.end - span.start) * 1000}});
      }
    }
  }
  return {{"traceEvents", events}, {"displayTimeUnit", "ms"}};
}

}  // namespace

void say_timelines(const std::vector<Timeline>& timelines) {
  const double scale_ms = longest_ms(timelines);
  const std::size_t width = longest_lane_name(timelines);
  bool any_queued = false;
  for (const Timeline& timeline : timelines) {
    say("\n{}", timeline.title);
    for (const std::string& lane : timeline.lanes()) {
      const std::vector<Span> spans = spans_in(timeline, lane);
      any_queued = any_queued || spans[0].queued < spans[0].start;
      say("  {:>{}} |{}|", lane, width, text_bar(spans, scale_ms));
    }
  }
  const char* key = any_queued ? "(. queued, # and = running)" : "(# and = running)";
  say("  {:>{}} 0{:^49}{:>9.2f} ms", "", width, key, scale_ms);
}

void save_timelines(const std::vector<Timeline>& timelines, const std::string& svg_file,
                    const std::string& trace_file) {
  if (!svg_file.empty()) TimelinePicture(timelines).svg().save(svg_file);
  if (!trace_file.empty()) replace_file(trace_file, json_text(chrome_trace(timelines)));
}

}  // namespace cltour
