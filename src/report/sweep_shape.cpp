#include "src/report/sweep_shape.h"

#include <algorithm>
#include <cmath>

#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/common/text.h"
#include "src/model/counts.h"
#include "src/profile/causes.h"
#include "src/report/wording.h"

namespace report {

using explain::MATRIX_A;
using explain::MATRIX_B;

namespace {

struct LoadCost {
  double explain::Tally::*count;
  const char* verb;
  const char* noun;
  const char* when_more;
  const char* when_less;
};

// In a cause, the first that changed gives the reason.
constexpr LoadCost LOAD_COSTS[] = {
    {&explain::Tally::sectors, "touches", "sector", "rows start in the middle of sectors",
     "rows line up with sectors"},
    {&explain::Tally::passes, "takes", "pass",
     "the rows that a warp reads fall into the same banks of the L1 cache",
     "the rows that a warp reads spread over more banks of the L1 cache"},
    {&explain::Tally::lines, "touches", "cache line", "rows straddle cache lines",
     "rows line up with cache lines"},
};

}  // namespace

std::string why_not_explored(const data::Series& series) {
  if (std::string reason = model::why_not_traced(series); !reason.empty()) return reason;
  if (series.known("credit")) return "its times are of other people's kernels.";
  if (series.points.size() > model::MOST_EXPLORED_SIZES) {
    return format("the explorer takes at most %zu sizes of a curve.", model::MOST_EXPLORED_SIZES);
  }
  try {
    for (const data::Point& point : series.points) model::counts_at(series, point.n);
  } catch (const RunError& error) {
    return "it cannot be traced: " + trimmed(error.what(), " .\n") + ".";
  }
  return "";
}

bool pays_for_passes(const data::Series& series) {
  return model::capability_of(series) == 0 ||
         profile::causes_of(model::capability_of(series)).l1_passes;
}

SweepShape::SweepShape(const data::Series& series)
    : series(series), is_counted(why_not_explored(series).empty()), size(series.points.size()) {}

const model::Counts& SweepShape::counts(int i) const {
  return model::counts_at(series, (*this)[i].n);
}

bool SweepShape::are_neighbours(int i) const {
  return i >= 0 && i + 1 < size && gap(i) != data::Gap::noisy &&
         (*this)[i + 1].n < 1.0066 * (*this)[i].n;
}

bool SweepShape::share_a_grid(int i) const {
  const int tile = is_counted ? counts(i).tiling.cols : series.block();
  return tile > 0 &&
         explain::divide_up((*this)[i].n, tile) == explain::divide_up((*this)[i + 1].n, tile);
}

double SweepShape::peak_height(int i) const {
  for (const int left : {i - 1, i}) {
    if (!are_neighbours(left) || gap(left) == data::Gap::within_noise) return 0;
  }
  const double before = change(i - 1, i);
  const double after = change(i + 1, i);
  const double height = std::abs(before) < std::abs(after) ? before : after;
  return before * after > 0 && std::abs(height) >= ((*this)[i].spread ? 0.025 : 0.10) ? height : 0;
}

std::optional<int> SweepShape::lone_peak() const {
  std::vector<double> heights;
  for (int i = 0; i < size; ++i) heights.push_back(std::abs(peak_height(i)));
  const int best = std::max_element(heights.begin(), heights.end()) - heights.begin();
  for (int i = 0; i < size; ++i) {
    if (heights[best] == 0 || (std::abs(i - best) > 1 && heights[i] > heights[best] / 2)) return {};
  }
  return best;
}

double SweepShape::ripple() const {
  const std::optional<int> peak = lone_peak();
  double squares = 0;
  int count = 0;
  for (int i = 0; i < size; ++i) {
    if (!are_neighbours(i) || !share_a_grid(i) || i == peak || i + 1 == peak) continue;
    squares += std::pow(change(i, i + 1), 2);
    ++count;
  }
  return count > 0 ? std::sqrt(squares / count) : 0;
}

Cause SweepShape::work_cause(int from, int to) const {
  const int multiprocessors = series.multiprocessors();
  const auto rounds = [&](int i) {
    return explain::rounds_of(counts(i).geometry.blocks, std::max(1, multiprocessors)).count;
  };
  const auto steps = [&](int i) { return counts(i).geometry.steps; };
  std::vector<std::string> parts;
  const auto growth = [&](long long before, long long after, const char* noun) {
    if (before != after) parts.push_back(format("%lld → %lld %s", before, after, noun));
    return 1.0 * after / before;
  };
  const double by_rounds =
      growth(rounds(from), rounds(to), multiprocessors > 0 ? "rounds" : "blocks");
  const double by_steps =
      growth(steps(from), steps(to), counts(to).tiling.depth > 1 ? "tiles" : "terms");
  return {joined(parts, " and "), multiprocessors > 0 && by_rounds > by_steps ? "rounds" : "tiles",
          by_rounds * by_steps - 1};
}

std::optional<int> SweepShape::tile_step() const {
  std::optional<int> best;
  double most = 0.02;
  for (int i = 0; i < size && is_counted && series.multiprocessors() > 0; ++i) {
    if (!are_neighbours(i) || work_cause(i, i + 1).predicted <= most) continue;
    most = work_cause(i, i + 1).predicted;
    best = i;
  }
  return best;
}

std::optional<Cause> SweepShape::load_cause(int i, int beside, int other, int sign,
                                            double least) const {
  if (!is_counted) return {};
  std::optional<Cause> cause;
  std::vector<std::string> here;
  std::vector<std::string> there;
  for (const LoadCost& cost : LOAD_COSTS) {
    if (cost.count != &explain::Tally::sectors && !pays_for_passes(series)) continue;
    if (cost.count == &explain::Tally::lines && cause) continue;
    const auto average = [&](const explain::Tally& loads) {
      return loads.per_request(loads.*cost.count);
    };
    const auto overall = [&](int place) { return average(counts(place).traffic.global_loads); };
    const double others = sign * std::max(sign * overall(beside), sign * overall(other));
    if (others == 0 || std::pow(overall(i) / others, sign) <= 1 + least) continue;

    // The words are about one matrix, as the explorer's panels are: the one that changed most.
    const auto at = [&](int place, int matrix) {
      return average(counts(place).traffic.loads_from(matrix));
    };
    const auto growth = [&](int matrix) { return sign * (at(i, matrix) - at(beside, matrix)); };
    const int matrix = growth(MATRIX_B) > 1.05 * growth(MATRIX_A) ? MATRIX_B : MATRIX_A;
    if (growth(matrix) <= 0) continue;
    const std::string panel = matrix == MATRIX_A ? "warp-a" : "warp-b";
    if (cause && cause->panel != panel) continue;
    if (!cause) cause = {sign > 0 ? cost.when_more : cost.when_less, panel};
    here.push_back(cost.verb + (" " + counted(at(i, matrix), cost.noun)));
    there.push_back(amount(at(beside, matrix)));
  }
  if (!cause) return {};
  cause->words +=
      format(": a load from %c %s, against %s at %d.", cause->panel == "warp-a" ? 'A' : 'B',
             listed(here).c_str(), listed(there).c_str(), (*this)[beside].n);
  if (model::capability_of(series) == 0 && contains(cause->words, " pass")) {
    cause->words +=
        " (Passes count only if this card keeps such loads in L1; its file gives no capability.)";
  }
  return cause;
}

}  // namespace report
