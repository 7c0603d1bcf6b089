// A timeline in the terminal, as SVG, and as a Chrome trace.
#include <algorithm>
#include <cmath>

#include "support/draw/svg.hpp"
#include "support/draw/timeline.hpp"
#include "support/os/output.hpp"
#include "support/report/text.hpp"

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
    // However short the command, its colour must show between the two sides of its outline.
    const double width = std::max(x(span.end) - x(span.start), 4.0);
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

// Each timeline is a "process" and each lane a "thread". Times are in microseconds. It is written
// as text, because a million events as Json objects would take gigabytes.
std::string chrome_trace(const std::vector<Timeline>& timelines) {
  std::string text = R"({"displayTimeUnit":"ms","traceEvents":[)";
  int process = 0;
  int last_thread = 0;
  int arrow = 0;
  const auto quoted = [](const std::string& name) { return std::string(trim(json_text(name))); };
  const auto add = [&](char phase, const std::string& name, int thread, const std::string& rest) {
    text +=
        fmt::format(R"({}{{"ph":"{}","name":{},"pid":{},"tid":{},{}}})",
                    text.ends_with('[') ? "\n" : ",\n", phase, quoted(name), process, thread, rest);
  };
  const auto named = [&](const std::string& name) {
    return fmt::format(R"("args":{{"name":{}}})", quoted(name));
  };
  for (const Timeline& timeline : timelines) {
    ++process;
    add('M', "process_name", 0, named(timeline.title));
    std::map<std::string, int> threads;
    for (const std::string& lane : timeline.lanes())
      add('M', "thread_name", threads[lane] = ++last_thread, named(lane));

    const auto us = [zero = timeline.origin()](double ms) {
      return std::round((ms - zero) * 1e6) / 1000;
    };
    for (const Span& span : timeline.spans) {
      add('X', span.label, threads[span.lane],
          fmt::format(R"("ts":{:.3f},"dur":{:.3f})", us(span.start),
                      us(span.end) - us(span.start)));
      if (!span.cause) continue;
      // Each end of an arrow belongs to the span that is around it.
      ++arrow;
      for (const Span* end : {&timeline.spans[*span.cause], &span}) {
        add(end == &span ? 'f' : 's', "enqueue", threads[end->lane],
            fmt::format(R"("ts":{:.3f},"cat":"enqueue","id":{},"bp":"e")", us(end->start), arrow));
      }
    }
  }
  return text += "\n]}\n";
}

}  // namespace

void say_timelines(const Report& report, const std::vector<Timeline>& timelines) {
  if (std::ranges::any_of(timelines, &Timeline::has_dummies))
    return report.say("\nThere is no timeline, since the driver gives only dummy timestamps.");
  const double scale_ms = longest_ms(timelines);
  const std::size_t width = longest_lane_name(timelines);
  bool any_queued = false;
  for (const Timeline& timeline : timelines) {
    report.say("\n{}", timeline.title);
    for (const std::string& lane : timeline.lanes()) {
      const std::vector<Span> spans = spans_in(timeline, lane);
      any_queued = any_queued || spans[0].queued < spans[0].start;
      report.say("  {:>{}} |{}|", lane, width, text_bar(spans, scale_ms));
    }
  }
  const char* key = any_queued ? "(. queued, # and = running)" : "(# and = running)";
  report.say("  {:>{}} 0{:^49}{:>9.2f} ms", "", width, key, scale_ms);
}

void save_timelines(const std::vector<Timeline>& timelines, const std::string& svg_file,
                    const std::string& trace_file) {
  if (!(svg_file + trace_file).empty() && std::ranges::any_of(timelines, &Timeline::has_dummies)) {
    throw Error(Failure::unsupported,
                "--svg and --trace save a timeline, but the driver gives only dummy timestamps");
  }
  if (!svg_file.empty()) TimelinePicture(timelines).svg().save(svg_file);
  if (!trace_file.empty()) replace_file(trace_file, chrome_trace(timelines));
}

}  // namespace cltour
