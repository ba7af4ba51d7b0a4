#include "src/report/curve_findings.h"

#include <algorithm>
#include <cmath>

#include "src/common/format.h"
#include "src/report/wording.h"

namespace report {
namespace {

constexpr double CLEAR_CHANGE = 0.08;  // in a load's cost, for a finding to name it

// About the change from point i - 1 to point i.
Finding finding_at(const SweepShape& curve, int i, const char* kind, const std::string& text) {
  const bool is_sure = curve.gap(i - 1) == data::Gap::beyond_noise;
  return {kind,       curve.series.name() + " " + text, curve.is_counted ? &curve.series : nullptr,
          curve[i].n, curve.change(i - 1, i),           is_sure};
}

std::string from_to(const SweepShape& curve, int i) {
  return format(" from %d to %d", curve[i].n, curve[i + 1].n);
}

// One verdict on a change from point i - 1 to point i that no count explains, never two.
std::string unexplained(const SweepShape& curve, int i, const char* what) {
  if (curve.gap(i - 1) == data::Gap::noise_unknown) return "";  // the doubt is said instead
  return curve.is_counted ? format(" The counts do not explain %s.", what) : "";
}

std::string doubt(const SweepShape& curve, int i) {
  return curve.gap(i - 1) == data::Gap::noise_unknown
             ? " These are single timings, so it may be noise."
             : "";
}

void find_tile_step(const SweepShape& curve, Findings& findings) {
  const std::optional<int> found = curve.tile_step();
  if (!found) return;
  const int i = *found;
  const auto [work, panel, predicted] = curve.work_cause(i, i + 1);
  const double measured = curve.change(i, i + 1);
  const std::string prediction = work + " predict a rise of " + data::percent(predicted) + ".";
  if (curve.gap(i) == data::Gap::within_noise) {
    findings.push_back(finding_at(
        curve, i + 1, "step",
        "shows no step beyond its noise" + from_to(curve, i) + ", though " + prediction));
    return;
  }
  std::string text = rises_or_falls(measured) + from_to(curve, i) +
                     ". There the matrix needs another row and column of tiles: " + prediction;
  if (measured < predicted / 2 || measured > 2 * predicted) {
    // A spike or a dip at the boundary has a finding of its own.
    if (curve.peak_height(i) != 0 || curve.peak_height(i + 1) != 0) return;
    const auto cause = curve.load_cause(i + 1, i, i, measured < predicted ? -1 : 1, CLEAR_CHANGE);
    text += cause ? " Also, " + cause->words : unexplained(curve, i + 1, "the difference");
  }
  findings.push_back(finding_at(curve, i + 1, "step", text + doubt(curve, i + 1)));
}

// The highest spike (sign 1) or the deepest dip (sign -1), and where else the curve does the same.
void find_peak(const SweepShape& curve, int sign, Findings& findings) {
  std::vector<double> heights;
  for (int i = 0; i < curve.size; ++i) {
    // The foot of a larger peak the other way is not a peak of its own.
    const double beside =
        std::max(-sign * curve.peak_height(i - 1), -sign * curve.peak_height(i + 1));
    const double height = sign * curve.peak_height(i);
    heights.push_back(beside > 1.5 * height ? 0 : height);
  }
  const int best = std::max_element(heights.begin(), heights.end()) - heights.begin();
  if (heights[best] <= 0) return;

  std::string text = format("takes %s %s time at %d than at %d.",
                            data::percent(curve.change(best - 1, best)).c_str(),
                            sign > 0 ? "more" : "less", curve[best].n, curve[best - 1].n);
  const auto cause = curve.load_cause(best, best - 1, best + 1, sign, CLEAR_CHANGE);
  text += cause ? " At that size " + cause->words : unexplained(curve, best, "it");
  std::vector<int> others;
  for (int i = 0; i < curve.size; ++i) {
    if (i != best && heights[i] > heights[best] / 2) others.push_back(curve[i].n);
  }
  if (!others.empty())
    text += (sign > 0 ? " It also peaks at " : " It also dips at ") + some_of(others) + ".";
  findings.push_back(
      finding_at(curve, best, sign > 0 ? "spike" : "dip", text + doubt(curve, best)));
}

// The least change from the three points up to i to the three after it; 0 if the groups overlap.
double lasting_change(const SweepShape& curve, int i) {
  for (int left = i - 2; left <= i + 2; ++left) {
    if (!curve.are_neighbours(left)) return 0;
  }
  double least = HUGE_VAL;
  for (int from = i - 2; from <= i; ++from) {
    for (int to = i + 1; to <= i + 3; ++to) {
      if (curve.change(from, to) * curve.change(i, i + 1) <= 0) return 0;
      least = std::min(least, std::abs(curve.change(from, to)));
    }
  }
  return least;
}

// A large step where no tile begins looks like a tile effect, and is not one.
void find_stray_step(const SweepShape& curve, Findings& findings) {
  int best = -1;
  double most = 0.10;
  for (int i = 0; i < curve.size; ++i) {
    const double change = lasting_change(curve, i);
    if (change <= most || !curve.share_a_grid(i) || curve.gap(i) == data::Gap::within_noise)
      continue;
    most = change;
    best = i;
  }
  if (best < 0) return;
  findings.push_back(finding_at(curve, best + 1, "noise",
                                rises_or_falls(curve.change(best, best + 1)) +
                                    from_to(curve, best) +
                                    " and stays there, though no tile begins at that size. "
                                    "Suspect the GPU's clock, and collect it again." +
                                    doubt(curve, best + 1)));
}

// For a point with no cause of its own.
Cause usual_cost(const SweepShape& curve, int i, const std::string& opening) {
  const std::vector<explain::LineCost>& lines = curve.counts(i).lines;
  if (!lines.empty() && lines[0].is_shared && lines[0].conflict_ways > 1) {
    return {opening + " The kernel's largest cost is a bank conflict in " + lines[0].array + ".",
            "banks"};
  }
  return {opening + " Its time goes to the kernel's usual costs.", "lines"};
}

}  // namespace

void add_curve_findings(const SweepShape& curve, Findings& findings) {
  find_tile_step(curve, findings);
  find_peak(curve, 1, findings);
  find_peak(curve, -1, findings);
  find_stray_step(curve, findings);
}

Cause reason_for(const SweepShape& curve, int i) {
  constexpr double SMALL = 0.015;  // a change in time that needs no cause
  if (curve.series.emulated()) {
    return {
        "This time is a CPU's and says nothing about any GPU. The panels' counts do hold for a "
        "GPU.",
        ""};
  }
  if (curve[i].noisy) return {"This point is noise: read nothing into it.", ""};
  if (!curve.are_neighbours(i - 1))
    return usual_cost(curve, i, "No steady size lies just before this one.");
  const double change = curve.change(i - 1, i);
  if (curve.gap(i - 1) == data::Gap::within_noise || std::abs(change) < SMALL) {
    return usual_cost(curve, i, "Nothing special happens at this size.");
  }

  Cause work = curve.work_cause(i - 1, i);
  work.words = "It needs more tiles: " + work.words + " predict a rise of " +
               data::percent(work.predicted) + ".";
  const bool by_work = change > 0 && work.predicted >= change / 2 && !curve.share_a_grid(i - 1);
  std::optional<Cause> cause =
      by_work ? work : curve.load_cause(i, i - 1, i - 1, change > 0 ? 1 : -1, std::abs(change) / 2);
  if (!cause)
    return {doubt(curve, i).empty() ? "No count explains this change." : doubt(curve, i).substr(1),
            ""};
  cause->words = (by_work ? "" : "Here ") + cause->words + doubt(curve, i);
  return *cause;
}

}  // namespace report
