#include "src/data/kinds.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "src/common/statistics.h"
#include "src/common/text.h"

namespace data {
namespace {

// A machine is slow if it is this far above its kind's median, and out of line with the others.
// Of two, nobody can say which is the odd one.
constexpr double LEAST_SLOWDOWN = 0.10;
constexpr double LEAST_SLOWDOWN_IN_SPREADS = 3;
constexpr size_t LEAST_MACHINES = 3;

// A file with no header has only its name, in which a label follows the card: K620-bench3.
std::string card_of(const Series& series) {
  std::string gpu = series["gpu"];
  if (series.known("format") || !starts_with(series.device, gpu)) return gpu;
  const auto is_digit = [&](size_t at) {
    return std::isdigit(static_cast<unsigned char>(gpu[at])) != 0;
  };
  for (size_t at = gpu.find_first_of(DIGITS); at < gpu.size(); at++) {
    if (gpu[at] == '-' && !is_digit(at + 1)) return gpu.substr(0, at);
  }
  return gpu;
}

std::string kind_name(const Device& device) {
  const Series& series = device.series[0];
  std::string name = card_of(series);
  if (device.slice() > 0 && !contains(name, "slice of"))
    name += ", slice of " + std::to_string(device.slice());
  if (series.known("type") && series["type"] != "float") name += ", " + series["type"];
  if (series.pad() > 1) name += ", padded to " + series["pad"];
  if (series["cold"] == "yes") name += ", cold";
  if (series.known("fill") && series["fill"] != "random") name += ", " + series["fill"];
  return name + (device.shipped ? " (reference)" : "");
}

Band band_of(const std::vector<const Series*>& all) {
  std::map<int, std::vector<Point>> by_size;
  for (const Series* series : all) {
    for (const Point& point : series->points) by_size[point.n].push_back(point);
  }
  Band band{{all[0]->path, all[0]->device, all[0]->header, {}}, {}, {}};
  for (const auto& [n, points] : by_size) {
    Point middle = points[0];
    middle.noisy =
        std::all_of(points.begin(), points.end(), [](const Point& point) { return point.noisy; });
    std::vector<double> times;
    for (const Point& point : points) {
      if (point.noisy == middle.noisy) times.push_back(point.seconds);
    }
    middle.seconds = median(times);
    if (times.size() > 1) middle.spread = relative_spread(times);
    band.median.points.push_back(middle);
    band.fastest.push_back(*std::min_element(times.begin(), times.end()));
    band.slowest.push_back(*std::max_element(times.begin(), times.end()));
  }
  return band;
}

std::vector<Band> bands_of(const std::vector<Machine>& machines) {
  std::map<std::string, std::vector<const Series*>> by_name;
  for (const Machine& machine : machines) {
    for (const Series& series : machine.device->series) {
      if (!machine.is_slow) by_name[series.name()].push_back(&series);
    }
  }
  std::vector<Band> bands;
  for (const auto& [name, all] : by_name) bands.push_back(band_of(all));
  std::sort(bands.begin(), bands.end(),
            [](const Band& a, const Band& b) { return a.median < b.median; });
  return bands;
}

double slowdown_of(const Device& device, const CardKind& kind) {
  double log_sum = 0;
  int count = 0;
  for (const Series& series : device.series) {
    const double ratio = speed_ratio(kind.find(series.name())->median, series);
    if (ratio == 0) continue;
    log_sum += std::log(ratio);
    count++;
  }
  return count > 0 ? std::exp(log_sum / count) : 1;
}

void judge_machines(CardKind& kind) {
  kind.bands = bands_of(kind.machines);
  std::vector<double> slowdowns;
  for (Machine& machine : kind.machines)
    slowdowns.push_back(machine.slowdown = slowdown_of(*machine.device, kind));
  if (kind.machines.size() < LEAST_MACHINES) return;
  const double limit =
      1 + std::max(LEAST_SLOWDOWN, LEAST_SLOWDOWN_IN_SPREADS * relative_spread(slowdowns));
  for (Machine& machine : kind.machines) machine.is_slow = machine.slowdown > limit;
  if (*std::max_element(slowdowns.begin(), slowdowns.end()) > limit)
    kind.bands = bands_of(kind.machines);
}

}  // namespace

const Band* CardKind::find(const std::string& series_name) const {
  for (const Band& band : bands) {
    if (band.median.name() == series_name) return &band;
  }
  return nullptr;
}

std::vector<CardKind> kinds_of(const Devices& devices) {
  std::vector<CardKind> kinds;
  std::map<std::string, size_t> places;
  for (const Device& device : devices) {
    if (!is_comparable(device, devices)) continue;
    const std::string name = kind_name(device);
    const auto [place, is_new] = places.emplace(name, kinds.size());
    if (is_new) kinds.push_back({device.id, name, {}, {}});
    kinds[place->second].machines.push_back({&device});
  }
  for (CardKind& kind : kinds) {
    if (kind.machines.size() == 1) kind.name = kind.machines[0].device->title;
    judge_machines(kind);
  }
  return kinds;
}

}  // namespace data
