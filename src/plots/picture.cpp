#include "src/plots/picture.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "src/common/format.h"
#include "src/common/sorting.h"
#include "src/common/statistics.h"
#include "src/common/text.h"
#include "src/plots/style.h"

namespace plots {
namespace {

constexpr size_t LONGEST_TITLE = 40;

// Cuts the middle, since names differ at their ends.
std::string shortened(const std::string& text, size_t most) {
  if (text.size() <= most) return text;
  const size_t half = most / 2 - 2;
  return printable(text.substr(0, half) + "..." + text.substr(text.size() - half - 1));
}

// The SVG terminal leaves these two as they are, and XML forbids them.
std::string words(const std::string& text, size_t most) {
  return gnuplot_string(replaced(replaced(shortened(text, most), "&#", "& #"), "]]>", "]] >"));
}

bool is_on_scale(const Mark& mark) { return mark.state != data::PointState::off_scale; }

std::map<std::string, double> extent_of(const std::vector<Curve>& curves) {
  std::vector<double> x, y;
  for (const Curve& curve : curves) {
    for (const Mark& mark : curve.marks) {
      x.push_back(mark.x);
      if (is_on_scale(mark)) y.push_back(mark.y);
      if (is_on_scale(mark) && mark.high > 0) y.insert(y.end(), {mark.low, mark.high});
    }
  }
  if (x.empty()) return {};
  if (y.empty()) y.push_back(1);
  return {{"x_low", *std::min_element(x.begin(), x.end())},
          {"x_high", *std::max_element(x.begin(), x.end())},
          {"y_low", *std::min_element(y.begin(), y.end())},
          {"y_high", *std::max_element(y.begin(), y.end())}};
}

double mean_height(const Curve& curve) {
  double sum = 0;
  int count = 0;
  for (const Mark& mark : curve.marks) {
    sum += is_on_scale(mark) ? mark.y : 0;
    count += is_on_scale(mark);
  }
  return sum / std::max(count, 1);
}

std::string array_of(const std::string& name, const std::vector<std::string>& values) {
  std::string text = format("array %s[%zu]\n", name.c_str(), values.size());
  for (size_t i = 0; i < values.size(); i++) {
    text += format("%s[%zu] = %s\n", name.c_str(), i + 1, values[i].c_str());
  }
  return text;
}

std::string script_of(const std::vector<Curve>& curves) {
  std::string text;
  std::vector<std::string> titles, colours, markers, dashes, ends;
  size_t widest = 0;
  size_t last_marked = 1;
  for (const Curve& curve : curves) {
    titles.push_back(words(curve.title, LONGEST_TITLE));
    colours.push_back(gnuplot_string(curve.colour));
    markers.push_back(std::to_string(curve.marker));
    dashes.emplace_back(curve.dashed ? "2" : "1");
    ends.emplace_back("0");
    widest = std::max(widest, std::min(curve.title.size(), LONGEST_TITLE));
    text += format("$curve%zu << END\n", titles.size());
    for (const Mark& mark : curve.marks) {
      const std::string y = is_on_scale(mark) ? format("%.6e", mark.y) : "NaN";
      if (is_on_scale(mark)) ends.back() = y;
      if (mark.state != data::PointState::steady) last_marked = titles.size();
      const bool has_band = mark.high > 0;
      text += format("%.7g %s %.3e %d %.6e %.6e\n", mark.x, y.c_str(), mark.spread.value_or(0),
                     static_cast<int>(mark.state), has_band ? mark.low : mark.y,
                     has_band ? mark.high : mark.y);
    }
    text += "END\n";
  }
  return text +
         format("curves = %zu\nwidest_title = %zu\nlast_marked = %zu\n", curves.size(), widest,
                last_marked) +
         array_of("title_of", titles) + array_of("colour_of", colours) +
         array_of("marker_of", markers) + array_of("dashes_of", dashes) + array_of("end_of", ends);
}

}  // namespace

Curve curve_of(const data::Series& series, Quantity quantity) {
  Curve curve{series.name(), series_colour(series), series_marker(series), {}};
  const double usual_speed = series.median_gflops();
  for (size_t i = 0; i < series.points.size(); i++) {
    const data::Point& point = series.points[i];
    const double y = quantity == Quantity::seconds  ? point.seconds
                     : quantity == Quantity::gflops ? point.gflops()
                                                    : usual_speed / point.gflops();
    curve.marks.push_back({1.0 * point.n, y, series.emulated() ? std::nullopt : point.spread,
                           data::point_state(series, i)});
  }
  return curve;
}

Curve ratio_curve(const data::Series& series, const data::Series& base) {
  Curve curve{base.name(), series_colour(base), series_marker(base), {}};
  for (const data::Point& point : series.points) {
    const data::Point* other = base.at(point.n);
    if (other == nullptr || other->noisy || point.noisy) continue;
    curve.marks.push_back({1.0 * point.n, point.seconds / other->seconds,
                           data::ratio_spread(point, *other, series.emulated())});
  }
  return curve;
}

void finish_curves(Picture& picture, const std::string& y_label, bool logarithmic) {
  // The key's order is then the curves' order.
  sort_stably(picture.curves,
              [](const Curve& a, const Curve& b) { return mean_height(a) > mean_height(b); });
  std::map<std::string, double>& numbers = picture.numbers;
  numbers.merge(extent_of(picture.curves));
  if (numbers.count("level") > 0) {
    numbers["y_low"] = std::min(numbers["y_low"], numbers["level"]);
    numbers["y_high"] = std::max(numbers["y_high"], numbers["level"]);
  }
  logarithmic = logarithmic || numbers["y_high"] > 20 * numbers["y_low"];
  numbers["log_y"] = logarithmic;
  picture.texts["y_label"] = y_label + (logarithmic ? ", log scale" : "");
  picture.footnote = marks_explained(picture.curves) + picture.footnote;
  if (picture.view.empty()) picture.view = "curves";
}

std::string marks_explained(const std::vector<Curve>& curves) {
  std::vector<double> spreads;
  std::set<double> off_scale;
  bool any_unknown = false;
  bool any_noisy = false;
  for (const Curve& curve : curves) {
    for (const Mark& mark : curve.marks) {
      if (!is_on_scale(mark)) {
        off_scale.insert(mark.x);
        continue;
      }
      if (mark.spread > 0) spreads.push_back(*mark.spread);
      any_unknown |= !mark.spread;
      any_noisy |= mark.state == data::PointState::noisy;
    }
  }
  std::string text;
  if (!spreads.empty())
    text = "Bars: spread of the samples (median " + data::percent(median(spreads)) + ").  ";
  if (any_unknown) {
    text += spreads.empty() ? "Single timings, with no known spread.  "
                            : "Some curves have no known spread.  ";
  }
  if (any_noisy) text += "Ringed: noisy.  ";
  if (off_scale.empty()) return text;
  const std::string place =
      off_scale.size() == 1 ? format("%.0f", *off_scale.begin()) : "several sizes";
  return text + "Arrows: off the scale at " + place + " (a first launch or a stall).  ";
}

std::string credit_for(const data::Series& series) {
  return series.known("credit") ? "Published times: " + series["credit"] + "." : "";
}

const char* speed_unit(const data::Series& series) {
  return series["type"] == "int" ? "billion operations a second" : "GFLOP/s";
}

std::string script_of(const Picture& picture) {
  std::string text =
      "name = " + gnuplot_string(picture.name) + "\nview = " + gnuplot_string(picture.view) +
      "\nheading = " + words(picture.heading, 76) + "\nremark = " + words(picture.remark, 116) +
      "\nfootnote = " + words(trimmed(picture.footnote), 190) + "\n";
  std::map<std::string, double> numbers = picture.numbers;
  numbers.merge(extent_of(picture.curves));
  for (const auto& [name, value] : numbers) text += format("%s = %.8g\n", name.c_str(), value);
  for (const auto& [name, value] : picture.texts) text += name + " = " + words(value, 76) + "\n";
  for (auto [name, values] : picture.lists) {
    size_t widest = 0;
    for (std::string& value : values) {
      widest = std::max(widest, std::min(value.size(), LONGEST_TITLE));
      value = words(value, LONGEST_TITLE);
    }
    text += array_of(name, values) + format("widest_%s = %zu\n", name.c_str(), widest);
  }
  if (!picture.table.empty()) text += "$table << END\n" + picture.table + "END\n";
  return picture.curves.empty() ? text : text + script_of(picture.curves);
}

// Such characters (backquotes run commands) are written as codes. The string ends after each code,
// since gnuplot 5 would read a following digit as part of it.
std::string gnuplot_string(const std::string& text) {
  std::string result = "\"";
  for (const char letter : text) {
    const bool acts = contains("\"'`@\\;{}$\n\r", std::string(1, letter));
    result += acts ? format("\\%03o\".\"", letter) : std::string(1, letter);
  }
  return result + "\"";
}

}  // namespace plots
