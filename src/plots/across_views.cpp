// The pictures that set GPUs against each other.

#include <algorithm>
#include <set>

#include "src/common/format.h"
#include "src/plots/plan.h"
#include "src/plots/style.h"

namespace {

using Compared = std::vector<const Device*>;

// One of each kernel and block that a device with views of its own has, in the ladder's order.
std::vector<const Series*> examples_in(const Compared& compared) {
  const auto before = [](const Series* a, const Series* b) { return *a < *b; };
  std::set<const Series*, decltype(before)> examples(before);
  for (const Device* device : compared) {
    for (const Series& series : device->series) {
      if (device->has_own_views) examples.insert(&series);
    }
  }
  return {examples.begin(), examples.end()};
}

Picture start(const std::string& kind, const Series& example, const Compared& compared,
              Quantity quantity) {
  Picture picture;
  picture.name = kind + "-" + file_word(example);
  picture.kind = kind;
  picture.subject = example.name();
  for (size_t place = 0; place < compared.size(); place++) {
    const Series* series = compared[place]->find(example.name());
    if (series == nullptr) continue;
    picture.curves.push_back({compared[place]->title, device_colour(place), device_marker(place),
                              curve_of(*series, quantity).marks});
  }
  return picture;
}

Picture across(const Series& example, const Compared& compared) {
  Picture picture = start("across", example, compared, Quantity::seconds);
  picture.view = "across";
  picture.heading = format("%s on %zu devices", example.name().c_str(), picture.curves.size());
  picture.remark = "On a log scale, equal ratios are equal distances.";
  picture.numbers["crowded"] = picture.curves.size() > MOST_CURVES;
  finish_curves(picture, "milliseconds", true);
  return picture;
}

Picture shapes(const Series& example, const Compared& compared) {
  Picture picture = start("shapes", example, compared, Quantity::shape);
  picture.heading = format("%s: the shapes of %zu devices' curves", example.name().c_str(),
                           picture.curves.size());
  picture.remark =
      "Time for each multiply-add, over that device's own median: fast and slow cards on one "
      "scale.";
  if (picture.curves.size() <= MOST_CURVES) {
    picture.numbers["level"] = 1;
    finish_curves(picture, "relative time");
    return picture;
  }
  const std::vector<Point>& points = example.points;
  int step = points.size() > 1 ? points[1].n - points[0].n : 1;
  for (size_t i = 1; i < points.size(); i++) step = std::min(step, points[i].n - points[i - 1].n);
  picture.numbers["x_step"] = step;
  picture.footnote = "Orange is slower and blue is faster. A noisy point is ringed.";
  picture.view = "stripes";
  return picture;
}

// A row for each device, fastest on top, and a dot for each series.
Picture ranking(const std::vector<const Series*>& examples, const Compared& compared) {
  Picture picture;
  picture.name = picture.kind = picture.view = "ranking";
  picture.heading = format("%zu devices, by their fastest lab kernel", compared.size());
  picture.remark = "Each dot is the median over that sweep's sizes.";
  std::multimap<double, const Device*> by_speed;
  for (const Device* device : compared) {
    const Series* best = device->fastest_lab_series();
    by_speed.emplace((best != nullptr ? *best : device->series[0]).median_gflops(), device);
  }
  for (const auto& [speed, device] : by_speed) picture.lists["row_title"].push_back(device->title);
  picture.numbers["rows"] = compared.size();
  for (const Series* example : examples) {
    Curve curve{example->name(), series_colour(*example), series_marker(*example), {}};
    double row = 0;
    for (const auto& [speed, device] : by_speed) {
      row++;
      if (const Series* series = device->find(example->name()))
        curve.marks.push_back({series->median_gflops(), row});
    }
    picture.curves.push_back(curve);
  }
  return picture;
}

}  // namespace

void plan_across(const Devices& devices, Pictures& pictures) {
  Compared compared;
  for (const Device& device : devices) {
    if (is_comparable(device, devices)) compared.push_back(&device);
  }
  const std::vector<const Series*> examples = examples_in(compared);
  if (compared.size() < 2 || examples.empty()) return;
  pictures.push_back(ranking(examples, compared));
  for (const Series* example : examples) {
    const Picture times = across(*example, compared);
    if (times.curves.size() < 2) continue;
    pictures.push_back(shapes(*example, compared));
    pictures.push_back(times);
  }
}
