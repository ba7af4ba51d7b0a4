#include "src/report/controls.h"

#include <algorithm>
#include <cmath>

#include "src/common/format.h"
#include "src/common/sorting.h"
#include "src/common/statistics.h"
#include "src/common/text.h"
#include "src/data/kinds.h"
#include "src/report/sweep_shape.h"
#include "src/report/wording.h"

namespace report {
namespace {

constexpr double VISIBLE = 0.005;  // a smaller ripple, or difference of steps, is not worth a word

// The same curve in each of the sweeps, or nothing if one of them lacks it or its ripple, or timed
// another source.
std::vector<SweepShape> curves_called(const std::string& name, const Control& control) {
  std::vector<SweepShape> curves;
  for (const auto& [device, label] : control.sweeps) {
    const data::Series* series = device->find(name);
    if (series == nullptr || curves.emplace_back(*series).ripple() == 0) return {};
    if (data::differ_in_source(*series, curves[0].series)) return {};
  }
  return curves;
}

struct Step {
  double measured, predicted;
};

// From size n to the next point.
std::optional<Step> step_after(const SweepShape& curve, int n) {
  for (int i = 0; i < curve.size; ++i) {
    if (curve[i].n != n || !curve.are_neighbours(i)) continue;
    return Step{curve.change(i, i + 1), curve.work_cause(i, i + 1).predicted};
  }
  return {};
}

// Each curve's step where the first has its largest. A peak there would hide it.
std::vector<Step> steps_of(const std::vector<SweepShape>& curves, int& n) {
  const std::optional<int> i = curves[0].tile_step();
  if (!i || curves[0].peak_height(*i) != 0 || curves[0].peak_height(*i + 1) != 0) return {};
  n = curves[0][*i].n;
  std::vector<Step> steps;
  for (const SweepShape& curve : curves) {
    const std::optional<Step> step = curve.is_counted ? step_after(curve, n) : std::nullopt;
    if (!step || step->measured <= 0) return {};
    steps.push_back(*step);
  }
  return steps;
}

// On how many curves something could be seen, and on how many of those it was.
struct Votes {
  int tried = 0, seen = 0;

  void add(bool could_be_seen, bool was_seen) {
    tried += could_be_seen;
    seen += could_be_seen && was_seen;
  }
  std::string verdict(const char* if_most, const char* if_not) const {
    if (tried == 0) return "";
    const bool most = 2 * seen > tried;
    const std::string curves =
        tried == 1 ? "the one curve that has one"
                   : format("%d of the %d curves that have one", most ? seen : tried - seen, tried);
    return format(most ? if_most : if_not, curves.c_str());
  }
};

template <typename Items, typename Figure>
std::string for_each_sweep(const Control& control, const Items& items, const Figure& figure) {
  std::vector<std::string> parts;
  for (const auto& item : items)
    parts.push_back(data::percent(figure(item)) + " " + control.sweeps[parts.size()].second);
  return listed(parts);
}

// Where padding gives every size the rows of one slow size, the whole curve rises to that spike.
std::string spike_spread_by(const SweepShape& plain, const data::Series& padded, double rise) {
  const std::optional<int> peak = plain.lone_peak();
  if (!peak || plain.peak_height(*peak) <= 0 || rise < plain.peak_height(*peak) / 2) return "";
  const data::Point& spike = plain[*peak];
  const data::Point* twin = padded.at(spike.n);
  if (spike.n % padded.pad() != 0 || twin == nullptr || twin->noisy ||
      std::abs(twin->seconds / spike.seconds - 1) > plain.peak_height(*peak) / 4)
    return "";
  return " " + padded.name() +
         format(
             " rises %s because every size now has its spike: all rows are a multiple of %d apart, "
             "as at %d.",
             data::percent(rise).c_str(), padded.pad(), spike.n);
}

// "3.3× as long on 40 and 32× as long on 4", from each slice's time over the whole card's.
std::string slowdowns_on(const Control& control, const std::vector<double>& ratios) {
  std::vector<std::string> parts;
  for (const double ratio : ratios) {
    if (ratio == 0) return "";
    parts.push_back(format(ratio < 9.95 ? "%.1f× as long " : "%.0f× as long ", ratio) +
                    control.sweeps[parts.size() + 1].second);
  }
  return listed(parts);
}

// Words each curve's result. `judge` gets its curves and steps, and says how clear a case it is.
template <typename Judge>
void add_results(Control& control, const Judge& judge) {
  double clearest = -1;
  for (const data::Series& series : control.sweeps[0].first->series) {
    const std::vector<SweepShape> curves = curves_called(series.name(), control);
    if (curves.empty()) continue;
    std::string text =
        series.name() + "'s ripple is " +
        for_each_sweep(control, curves, [](const SweepShape& curve) { return curve.ripple(); });
    const std::optional<int> peak = curves[0].lone_peak();
    text += peak ? format(", leaving out its one %s, at %d.",
                          curves[0].peak_height(*peak) > 0 ? "spike" : "dip", curves[0][*peak].n)
                 : ".";
    int n = 0;
    const std::vector<Step> steps = steps_of(curves, n);
    if (!steps.empty()) {
      text += format(" Its step after %d is ", n) +
              for_each_sweep(control, steps, [](Step step) { return step.measured; }) + ".";
    }
    const double clarity = judge(curves, steps, text);
    control.results.emplace_back(series.name(), text);
    if (clarity > clearest) control.clearest = series.name();
    clearest = std::max(clearest, clarity);
  }
}

}  // namespace

Control padding_control(const data::Device& plain, const std::vector<const data::Device*>& padded) {
  Control control{"padded",
                  "Control experiment: padding",
                  "The same sweep again, with every row of the matrices padded, so that rows start "
                  "alike at every size. "
                  "The grid of blocks is not changed.",
                  "",
                  {{&plain, "without padding"}},
                  {},
                  ""};
  for (const data::Device* device : padded)
    control.sweeps.emplace_back(device, format("padded to %d", device->series[0].pad()));
  Votes ripple_goes;
  Votes step_stays;
  std::pair<double, std::string> highest_spike;
  add_results(control, [&](const std::vector<SweepShape>& curves, const std::vector<Step>& steps,
                           std::string& text) {
    ripple_goes.add(curves[0].ripple() > VISIBLE, curves.back().ripple() < curves[0].ripple() / 2);
    step_stays.add(!steps.empty(), !steps.empty() && steps.back().measured > steps[0].measured / 2);
    const double ratio = data::speed_ratio(curves[0].series, curves.back().series);
    if (ratio > 0) {
      text += std::abs(ratio - 1) < 0.01
                  ? " Padding leaves its mean time within 1%."
                  : " With padding its mean time " + rises_or_falls(ratio - 1) + ".";
    }
    const std::string spike = spike_spread_by(curves[0], curves.back().series, ratio - 1);
    if (!spike.empty()) {
      text += " That is about the height of its spike, which every size now has.";
      highest_spike = std::max(highest_spike, {ratio, spike});
    }
    // Clearest where the two lie on one level, and differ only in their ripple.
    return curves[0].ripple() / (0.05 + std::abs(ratio - 1));
  });
  control.conclusion =
      ripple_goes.verdict(
          "Padding removes the ripple (on %s), so it comes from where rows start in memory. ",
          "Padding leaves the ripple (on %s), so where rows start is not its cause here. ") +
      step_stays.verdict(
          "The step stays (on %s), so it comes from tiles and rounds.",
          "The step goes with padding (on %s), so tiles and rounds are not its cause here.");
  if (control.conclusion.empty())
    control.conclusion = "These curves have no ripple and no step for padding to test.";
  control.conclusion = trimmed(control.conclusion) + highest_spike.second;
  return control;
}

Control slice_control(const data::Device& whole, const std::vector<const data::Device*>& slices) {
  Control control{"sliced",
                  "Control experiment: slices",
                  "The same sweep on only some of this card's multiprocessors. Each curve is "
                  "scaled to its own median.",
                  "",
                  {},
                  {},
                  ""};
  std::vector<const data::Device*> all = slices;
  sort_stably(all,
              [](const data::Device* a, const data::Device* b) { return a->slice() > b->slice(); });
  all.insert(all.begin(), &whole);
  for (const data::Device* device : all) {
    control.sweeps.emplace_back(device, format(device == &whole ? "on all %d" : "on %d",
                                               device->series[0].multiprocessors()));
  }
  Votes step_changes;
  Votes ripple_stays;
  std::vector<std::vector<double>> all_slowdowns(slices.size());
  add_results(control, [&](const std::vector<SweepShape>& curves, const std::vector<Step>& steps,
                           std::string& text) {
    const double ripple = curves[0].ripple();
    ripple_stays.add(ripple > VISIBLE,
                     std::all_of(curves.begin(), curves.end(), [&](const SweepShape& curve) {
                       return curve.ripple() > ripple / 2 && curve.ripple() < 2 * ripple;
                     }));
    double difference = 0;
    for (const Step& step : steps)
      difference = std::max(difference, std::abs(step.measured - steps[0].measured));
    step_changes.add(!steps.empty(), difference > VISIBLE);
    if (!steps.empty()) {
      text += " Rounds and tiles predict " +
              for_each_sweep(control, steps, [](Step step) { return step.predicted; }) + ".";
    }
    std::vector<double> slowdowns;
    for (size_t i = 1; i < curves.size(); ++i) {
      slowdowns.push_back(data::speed_ratio(curves[0].series, curves[i].series));
      if (slowdowns.back() > 0) all_slowdowns[i - 1].push_back(slowdowns.back());
    }
    if (const std::string words = slowdowns_on(control, slowdowns); !words.empty())
      text += " It takes " + words + ".";
    return difference / (VISIBLE + ripple);
  });
  control.conclusion =
      step_changes.verdict(
          "The step changes with the number of multiprocessors (on %s), so it depends on how "
          "blocks fill rounds. ",
          "The step hardly changes with the number of multiprocessors (on %s). ") +
      ripple_stays.verdict(
          "The ripple stays (on %s), so it arises inside each multiprocessor.",
          "The ripple changes with their number (on %s), so it is not each multiprocessor's own.");
  if (control.conclusion.empty())
    control.conclusion = "These curves have no ripple and no step for slices to test.";
  std::vector<double> usual;
  for (const std::vector<double>& ratios : all_slowdowns)
    usual.push_back(ratios.empty() ? 0 : median(ratios));
  if (const std::string words = slowdowns_on(control, usual); !words.empty())
    control.conclusion = "The median curve takes " + words + ", which the chart's scale hides. " +
                         control.conclusion;
  return control;
}

}  // namespace report
