#include "src/data/kinds.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "src/common/sorting.h"
#include "src/common/statistics.h"
#include "src/common/text.h"

namespace data {
namespace {

// A machine is slow if it is this far above its kind's median, and out of line with the others.
constexpr double LEAST_SLOWDOWN = 0.10;
constexpr double LEAST_SLOWDOWN_IN_SPREADS = 3;

// Where half are slow, as one of two may be, the median is no guide. Faults only ever slow a card,
// so a machine is also slow if it is this far above the fastest quarter of its kind.
constexpr double LEAST_SLOWDOWN_FROM_FASTEST = 0.20;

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
    std::vector<double> times, spreads;
    for (const Point& point : points) {
      if (point.noisy != middle.noisy) continue;
      times.push_back(point.seconds);
      if (point.spread) spreads.push_back(*point.spread);
    }
    middle.seconds = median(times);
    middle.spread = spreads.empty() ? std::nullopt : std::optional(median(spreads));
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
  sort_stably(bands, [](const Band& a, const Band& b) { return a.median < b.median; });
  return bands;
}

using Runs = std::vector<std::pair<Machine*, const Series*>>;

// A student's edited kernel says nothing of her machine, so only the commonest source is kept.
Runs with_the_usual_source(Runs runs) {
  std::map<std::string, int> counts;
  const Series* usual = runs[0].second;
  for (const auto& [machine, series] : runs) {
    if (!series->known("fingerprint")) continue;
    const int count = ++counts[(*series)["fingerprint"]];
    if (count > counts[(*usual)["fingerprint"]]) usual = series;
  }
  const auto is_unlike = [usual](const auto& run) {
    const Series& series = *run.second;
    return series.known("fingerprint") ? differ_in_source(series, *usual)
                                       : series.kernel() == "yours";
  };
  runs.erase(std::remove_if(runs.begin(), runs.end(), is_unlike), runs.end());
  return runs;
}

// At a size that only one machine has, the median would be that machine's own time.
void compare_runs(const Runs& runs) {
  std::map<int, int> machines_at;
  std::map<int, std::vector<double>> usual_times;
  for (const auto& [machine, series] : runs) {
    for (const Point& point : series->points) {
      if (point.noisy) continue;
      machines_at[point.n]++;
      if (!machine->is_slow) usual_times[point.n].push_back(point.seconds);
    }
  }
  Series usual;
  for (const auto& [n, times] : usual_times) {
    if (machines_at[n] < 2) continue;
    usual.points.emplace_back().n = n;
    usual.points.back().seconds = median(times);
  }
  for (const auto& [machine, series] : runs) {
    const double ratio = speed_ratio(usual, *series);
    if (ratio > 0) machine->slowdown_by_curve[series->name()] = ratio;
  }
}

// Gives the slowdowns of those that could be compared, least first.
std::vector<double> compare_machines(std::vector<Machine>& machines) {
  std::map<std::string, Runs> by_curve;
  for (Machine& machine : machines) {
    for (const Series& series : machine.device->series)
      by_curve[series.name()].emplace_back(&machine, &series);
  }
  for (const auto& [name, runs] : by_curve) compare_runs(with_the_usual_source(runs));
  std::vector<double> slowdowns;
  for (Machine& machine : machines) {
    if (!machine.is_compared()) continue;
    double log_sum = 0;
    for (const auto& [name, ratio] : machine.slowdown_by_curve) log_sum += std::log(ratio);
    machine.slowdown = std::exp(log_sum / machine.slowdown_by_curve.size());
    slowdowns.push_back(machine.slowdown);
  }
  sort_stably(slowdowns);
  return slowdowns;
}

void judge_machines(CardKind& kind) {
  const std::vector<double> slowdowns = compare_machines(kind.machines);
  if (!slowdowns.empty()) {
    const double limit = std::min(
        1 + std::max(LEAST_SLOWDOWN, LEAST_SLOWDOWN_IN_SPREADS * relative_spread(slowdowns)),
        (1 + LEAST_SLOWDOWN_FROM_FASTEST) * slowdowns[(slowdowns.size() - 1) / 4]);
    for (Machine& machine : kind.machines)
      machine.is_slow = machine.is_compared() && machine.slowdown > limit;
    if (slowdowns.back() > limit) compare_machines(kind.machines);  // now against the sound ones
  }
  kind.bands = bands_of(kind.machines);
}

}  // namespace

const Band* CardKind::find(const std::string& series_name) const {
  for (const Band& band : bands) {
    if (band.median.name() == series_name) return &band;
  }
  return nullptr;
}

bool differ_in_source(const Series& a, const Series& b) {
  return a.known("fingerprint") && b.known("fingerprint") && a["fingerprint"] != b["fingerprint"];
}

std::vector<CardKind> kinds_of(const Devices& devices) {
  std::vector<CardKind> kinds;
  std::map<std::string, size_t> places;
  for (const Device& device : devices) {
    if (!is_comparable(device, devices)) continue;
    const std::string name = kind_name(device);
    const auto [place, is_new] = places.emplace(name, kinds.size());
    const std::string card = card_of(device.series[0]);
    if (is_new) kinds.push_back({device.id, name, card.substr(0, card.find(", slice of")), {}, {}});
    kinds[place->second].machines.push_back({&device});
  }
  for (CardKind& kind : kinds) {
    if (kind.machines.size() == 1) kind.name = kind.machines[0].device->title;
    judge_machines(kind);
  }
  return kinds;
}

}  // namespace data
