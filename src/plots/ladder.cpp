// The benchmark's pictures. Its sizes are a window of neighbours, and a wide spread of others.

#include <algorithm>
#include <cmath>

#include "src/common/format.h"
#include "src/common/sorting.h"
#include "src/common/text.h"
#include "src/data/file_name.h"
#include "src/plots/bench.h"

namespace plots {
namespace {

Picture start(const std::string& name, const std::string& heading, const std::string& remark,
              const data::Series& example) {
  Picture picture;
  picture.name = picture.kind = name;
  picture.heading = heading + ": " + example.device + (example.emulated() ? " (emulated)" : "");
  picture.remark =
      example.emulated() ? "Emulated on a CPU. These speeds say nothing about any GPU." : remark;
  return picture;
}

// Of the steady points; 0 if there is none.
double mean_speed(const data::Series& series) {
  double sum = 0;
  int count = 0;
  for (const data::Point& point : series.points) {
    if (point.noisy) continue;
    sum += std::log(point.gflops());
    count++;
  }
  return count > 0 ? std::exp(sum / count) : 0;
}

// The library's best at each size of the window: one series, or none if it did not run.
std::vector<data::Series> yardstick_in(const BenchRows& rows, Window window) {
  BenchRows best = yardstick_of(rows);
  for (BenchRow& row : best) row.kernel = "cublas";
  return series_of(best, window, true);
}

Picture bars(const std::vector<data::Series>& all, Window window, double peak,
             const std::vector<data::Series>& yardstick) {
  Picture picture = start("ladder", "The ladder",
                          window.last > window.first ? format("Geometric mean over sizes %d to %d.",
                                                              window.first, window.last)
                                                     : format("At size %d.", window.last),
                          all[0]);
  picture.view = "bars";
  if (!yardstick.empty())
    picture.footnote = "Ratios are to the quickest of the library's times at each size.";
  picture.numbers["peak"] = peak;
  picture.texts["unit"] = speed_unit(all[0]);
  for (const data::Series& series : all) {
    const double speed = mean_speed(series);
    if (speed == 0) continue;
    picture.curves.push_back(curve_of(series, Quantity::gflops));
    picture.curves.back().marks = {{speed}};
    const bool has_rival = !yardstick.empty() && !is_library(series.kernel());
    const double ratio = has_rival ? data::speed_ratio(series, yardstick[0]) : 0;
    picture.lists["note"].push_back(data::rounded(speed) +
                                    (ratio > 0 ? "  (" + data::rounded(ratio) + "x cuBLAS)" : ""));
  }
  return picture;
}

Picture curves(const std::vector<data::Series>& all, const std::string& part,
               const std::string& words, double peak) {
  Picture picture = start("ladder-" + part, "The ladder, " + words, "Higher is faster.", all[0]);
  for (const data::Series& series : all)
    picture.curves.push_back(curve_of(series, Quantity::gflops));
  if (peak > 0) {
    picture.numbers["level"] = peak;
    picture.texts["level_label"] = "limit of the FP32 units";
  }
  finish_curves(picture, speed_unit(all[0]), true);
  picture.numbers["y_high"] =
      std::max(picture.numbers["y_high"], 1.2 * peak);  // room for the label
  return picture;
}

}  // namespace

std::vector<data::Series> series_of(const BenchRows& rows, Window window, bool inside) {
  std::map<data::Header, std::map<int, data::Point>> found;
  for (const BenchRow& row : rows) {
    if (row.wrong || !row.is_square() || window.holds(row) != inside) continue;
    const data::Header header = {{"kernel", row.kernel},
                                 {"block", row.block},
                                 {"type", row.type},
                                 {"emulated", starts_with(row.device, "CPU") ? "yes" : "no"}};
    found[header][row.point.n] = row.point;
  }
  std::vector<data::Series> all;
  for (const auto& [header, points] : found) {
    all.push_back({"", rows[0].device, header, {}});
    for (const auto& [n, point] : points) all.back().points.push_back(point);
  }
  sort_stably(all);
  return all;
}

Pictures ladder_pictures(const BenchRows& rows, double peak) {
  const Window window = find_window(rows);
  const bool is_run = window.last > window.first;
  const std::vector<data::Series> inside = series_of(rows, window, true);
  if (inside.empty()) return {};
  if (inside[0].emulated() || inside[0]["type"] != "float") peak = 0;
  Pictures pictures = {bars(inside, window, peak, yardstick_in(rows, window))};
  if (pictures[0].curves.empty()) pictures.clear();  // every time was noisy
  if (is_run)
    pictures.push_back(
        curves(inside, "window", format("sizes %d to %d", window.first, window.last), peak));
  if (!series_of(rows, window, false).empty()) {
    pictures.push_back(curves(series_of(rows, is_run ? window : Window{}, false), "sizes",
                              "small to large", peak));
  }
  return pictures;
}

Picture window_picture(const BenchRows& rows, Window window, const std::string& name) {
  const std::vector<data::Series> all = series_of(rows, window, true);
  if (all.empty()) return {};
  Picture picture = start(name,
                          format("%s, sizes %d to %d", data::capitalised(all[0]["type"]).c_str(),
                                 window.first, window.last),
                          "Higher is faster.", all[0]);
  for (const data::Series& series : all)
    picture.curves.push_back(curve_of(series, Quantity::gflops));
  finish_curves(picture, speed_unit(all[0]));
  return picture;
}

}  // namespace plots
