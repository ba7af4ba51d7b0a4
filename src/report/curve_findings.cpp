#include <algorithm>
#include <cmath>

#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/common/text.h"
#include "src/model/counts.h"
#include "src/report/findings.h"

namespace {

constexpr std::size_t MOST_EXPLORED_SIZES = 200;

// A series, with its points and their counts by index.
struct Curve {
  const Series& series;
  bool is_counted = why_not_explored(series).empty();
  int size = series.points.size();

  const Point& operator[](int i) const { return series.points[i]; }
  const Explanation& counts(int i) const { return counts_at(series, (*this)[i].n); }
  double change(int from, int to) const { return (*this)[to].seconds / (*this)[from].seconds - 1; }
  Gap gap(int i) const { return judge_gap((*this)[i], (*this)[i + 1], false); }

  // Points i and i + 1 are steady, and so near that n^3 alone would move the time under 2%.
  bool are_neighbours(int i) const {
    return i >= 0 && i + 1 < size && gap(i) != Gap::noisy &&
           (*this)[i + 1].n < 1.0066 * (*this)[i].n;
  }

  bool share_a_grid(int i) const {
    const int tile = is_counted ? counts(i).tiling.cols : series.block();
    return divide_up((*this)[i].n, tile) == divide_up((*this)[i + 1].n, tile);
  }

  int rounds(int i) const {
    return rounds_of(counts(i).geometry.blocks, series.multiprocessors()).count;
  }

  // About the change from point i - 1 to point i.
  Finding finding(const char* kind, int i, std::string text) const {
    if (gap(i - 1) == Gap::noise_unknown) text += " These are single timings, so it may be noise.";
    if (gap(i - 1) == Gap::within_noise) text += " That is within the noise.";
    return {kind, series.name() + " " + text, is_counted ? &series : nullptr, (*this)[i].n,
            change(i - 1, i)};
  }

  std::string step_text(int i) const {
    return rises_or_falls(change(i, i + 1)) +
           format(" from %d to %d", (*this)[i].n, (*this)[i + 1].n);
  }
};

// How far point i stands out from the nearer of its neighbours: above 0 a spike, below 0 a dip.
double peak_height(const Curve& curve, int i) {
  for (const int left : {i - 1, i}) {
    if (!curve.are_neighbours(left) || curve.gap(left) == Gap::within_noise) return 0;
  }
  const double before = curve.change(i - 1, i);
  const double after = curve.change(i + 1, i);
  const double height = std::abs(before) < std::abs(after) ? before : after;
  return before * after > 0 && std::abs(height) >= (curve[i].spread ? 0.025 : 0.10) ? height : 0;
}

// The counts of a load at point i that lie 8% above (sign 1) or below (-1) both other points'.
std::string load_cause(const Curve& curve, int i, int before, int after, int sign) {
  if (!curve.is_counted) return "";
  std::vector<std::string> causes;
  const auto try_count = [&](double Tally::*count, const char* pattern) {
    const auto at = [&](int place) {
      const Tally loads = curve.counts(place).traffic.global_loads();
      return loads.per_request(loads.*count);
    };
    const double others = sign * std::max(sign * at(before), sign * at(after));
    if (std::pow(at(i) / others, sign) > 1.08) causes.push_back(format(pattern, at(i), others));
  };
  try_count(&Tally::sectors, "touches %.1f sectors, not %.1f");
  try_count(&Tally::passes, "takes %.1f passes over the L1 banks, not %.1f");
  if (causes.empty()) try_count(&Tally::lines, "touches %.1f cache lines, not %.1f");
  return causes.empty() ? "" : "a warp's average load " + joined(causes, ", and ");
}

// At the boundary where the counts predict the largest step, whatever was measured there.
void find_tile_step(const Curve& curve, Findings& findings) {
  if (!curve.is_counted || curve.series.multiprocessors() == 0) return;
  const auto steps = [&](int i) { return curve.counts(i).geometry.steps; };
  const auto work = [&](int i) { return 1.0 * curve.rounds(i) * steps(i); };
  int i = -1;
  double predicted = 0.02;
  for (int left = 0; left < curve.size; ++left) {
    if (!curve.are_neighbours(left) || work(left + 1) / work(left) - 1 <= predicted) continue;
    predicted = work(left + 1) / work(left) - 1;
    i = left;
  }
  if (i < 0) return;

  std::vector<std::string> grown;
  const auto went = [&](int from, int to, const char* noun) {
    if (from != to) grown.push_back(format("%d → %d %s", from, to, noun));
  };
  went(curve.rounds(i), curve.rounds(i + 1), "rounds");
  went(steps(i), steps(i + 1), curve.counts(i).tiling.depth > 1 ? "tiles" : "terms");
  const double measured = curve.change(i, i + 1);
  std::string text = curve.step_text(i) + "; " + joined(grown, " and ") + " predict " +
                     (measured < 0 ? "a rise of " : "") + percent(predicted) + ".";
  if (measured < predicted / 2 || measured > 2 * predicted) {
    // A spike or a dip at the boundary has a finding of its own.
    if (peak_height(curve, i) != 0 || peak_height(curve, i + 1) != 0) return;
    const std::string cause = load_cause(curve, i + 1, i, i, measured < predicted ? -1 : 1);
    text += cause.empty() ? " The counts do not explain the difference."
                          : format(" Also, at %d %s.", curve[i + 1].n, cause.c_str());
  }
  findings.push_back(curve.finding("step", i + 1, text));
}

// The highest spike (sign 1) or the deepest dip (sign -1), and where else the curve does the same.
void find_peak(const Curve& curve, int sign, Findings& findings) {
  std::vector<double> heights;
  for (int i = 0; i < curve.size; ++i) {
    // The foot of a larger peak the other way is not a peak of its own.
    const double beside =
        std::max(-sign * peak_height(curve, i - 1), -sign * peak_height(curve, i + 1));
    const double height = sign * peak_height(curve, i);
    heights.push_back(beside > 1.5 * height ? 0 : height);
  }
  const int best = std::max_element(heights.begin(), heights.end()) - heights.begin();
  if (heights[best] <= 0) return;

  const std::string cause = load_cause(curve, best, best - 1, best + 1, sign);
  std::string text =
      format("takes %s %s time at %d than at %d", percent(curve.change(best - 1, best)).c_str(),
             sign > 0 ? "more" : "less", curve[best].n, curve[best - 1].n);
  text += !cause.empty()     ? ": " + cause + "."
          : curve.is_counted ? ". The counts do not explain it."
                             : ".";
  std::vector<int> others;
  for (int i = 0; i < curve.size; ++i) {
    if (i != best && heights[i] > heights[best] / 2) others.push_back(curve[i].n);
  }
  if (!others.empty())
    text += (sign > 0 ? " It also peaks at " : " It also dips at ") + some_of(others) + ".";
  findings.push_back(curve.finding(sign > 0 ? "spike" : "dip", best, text));
}

// The least change from the three points up to i to the three after it; 0 if the groups overlap.
double lasting_change(const Curve& curve, int i) {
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
void find_stray_step(const Curve& curve, Findings& findings) {
  int best = -1;
  double most = 0.10;
  for (int i = 0; i < curve.size; ++i) {
    const double change = lasting_change(curve, i);
    if (change <= most || !curve.share_a_grid(i) || curve.gap(i) == Gap::within_noise) continue;
    most = change;
    best = i;
  }
  if (best < 0) return;
  findings.push_back(curve.finding("noise", best + 1,
                                   curve.step_text(best) +
                                       " and stays there, though no tile begins at that size. "
                                       "Suspect the GPU's clock, and collect it again."));
}

}  // namespace

std::string why_not_explored(const Series& series) {
  if (std::string reason = why_not_traced(series); !reason.empty()) return reason;
  if (series.points.size() > MOST_EXPLORED_SIZES) {
    return format("the explorer takes at most %zu sizes of a curve.", MOST_EXPLORED_SIZES);
  }
  try {
    for (const Point& point : series.points) counts_at(series, point.n);
  } catch (const RunError& error) {
    return format("it cannot be traced: %s.", error.what());
  }
  return "";
}

void add_curve_findings(const Series& series, Findings& findings) {
  const Curve curve{series};
  if (!curve.is_counted && !series.is_lab_kernel()) return;
  find_tile_step(curve, findings);
  find_peak(curve, 1, findings);
  find_peak(curve, -1, findings);
  find_stray_step(curve, findings);
}

double ripple_of(const Series& series) {
  const Curve curve{series};
  double squares = 0;
  int count = 0;
  for (int i = 0; i < curve.size && (curve.is_counted || series.is_lab_kernel()); ++i) {
    if (!curve.are_neighbours(i) || !curve.share_a_grid(i)) continue;
    squares += std::pow(curve.change(i, i + 1), 2);
    ++count;
  }
  return count > 0 ? std::sqrt(squares / count) : 0;
}
