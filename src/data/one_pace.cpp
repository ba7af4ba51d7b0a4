#include "src/data/one_pace.h"

#include <algorithm>
#include <cmath>

#include "src/common/format.h"
#include "src/common/sorting.h"
#include "src/common/statistics.h"
#include "src/common/text.h"
#include "src/harness/sampling.h"

namespace data {
namespace {

// From the quickest to the slowest pace that one executable believes, and a little for rounding.
constexpr double BAND_WIDTH = (1 + harness::SAME_PACE) / (1 - harness::SAME_PACE) + 1e-4;
constexpr size_t MOST_FREE_RUNS = 3;  // of one executable

struct PaceBand {
  double quickest = 0;
  double middle = 0;  // of the paces found in it
  size_t points = 0;  // that have a steady time in it

  bool holds(double pace) const { return pace >= quickest && pace <= quickest * BAND_WIDTH; }
};

// The band with the most steady points, among those that hold `pace` if one is given.
PaceBand fullest_band(const Log& log, double pace = 0) {
  std::multimap<double, Place> steady;
  for (const Run& run : log.runs) {
    for (const auto& [place, row] : run.rows) {
      if (row.status == "ok") steady.emplace(row.pace_seconds(), place);
    }
  }
  PaceBand best{pace / std::sqrt(BAND_WIDTH)};
  std::map<Place, int> inside;
  auto end = steady.begin();
  for (const auto& [quickest, place] : steady) {
    PaceBand band{quickest};
    for (; end != steady.end() && band.holds(end->first); ++end) inside[end->second]++;
    band.middle = (quickest + std::prev(end)->first) / 2;
    band.points = inside.size();
    if (band.points > best.points && (pace == 0 || band.holds(pace))) best = band;
    if (--inside[place] == 0) inside.erase(place);
  }
  return best;
}

// The latest, or null.
const Row* steady_row(const Log& log, const Place& place, const PaceBand& band) {
  for (auto run = log.runs.rbegin(); run != log.runs.rend(); ++run) {
    const auto found = run->rows.find(place);
    if (found == run->rows.end()) continue;
    const Row& row = found->second;
    if (row.status == "ok" && band.holds(row.pace_seconds())) return &row;
  }
  return nullptr;
}

// Where a run settled: the median of its steady rows, or with none, of all.
double pace_of(const std::vector<const Row*>& rows) {
  std::vector<double> steady, all;
  for (const Row* row : rows) {
    all.push_back(row->pace_seconds());
    if (row->status == "ok") steady.push_back(row->pace_seconds());
  }
  return median(steady.empty() ? all : steady);
}

// Only a run of most of the sizes shows which clock the card keeps under this executable's load.
struct Executable {
  std::string program;
  std::vector<std::string> series;
  std::vector<double> paces{};  // of those runs
  size_t last_run = 0;          // the place of the last one in the log
  bool was_held = false;        // one of them was, by --pace
  bool had_short_run = false;

  bool repeats_itself() const {
    return paces.size() > 1 && harness::same_pace(paces.back(), paces[paces.size() - 2]);
  }
};

// Those that have run least come first. The emulator has no pace, and gives none.
std::vector<Executable> executables_in(const Log& log, const std::vector<std::string>& programs) {
  std::vector<Executable> all;
  for (const std::string& program : programs) {
    Executable one{program, log.series_of(program, program == programs[0])};
    for (size_t i = 0; i < log.runs.size(); i++) {
      std::vector<const Row*> rows;
      for (const auto& [place, row] : log.runs[i].rows) {
        if (std::count(one.series.begin(), one.series.end(), place.first) > 0) rows.push_back(&row);
      }
      if (rows.empty() || pace_of(rows) == 0) continue;
      if (2 * rows.size() < one.series.size() * log.range.count()) {
        one.had_short_run = true;
        continue;
      }
      one.paces.push_back(pace_of(rows));
      one.last_run = i;
      one.was_held |= log.runs[i].is_held;
    }
    if (!one.paces.empty()) all.push_back(one);
  }
  sort_stably(all, [](const auto& a, const auto& b) { return a.paces.size() < b.paces.size(); });
  return all;
}

// The sizes at which one of an executable's kernels has no steady time in a band.
struct Gaps {
  std::string sizes;
  bool are_most = false;
};

Gaps gaps_of(const Executable& one, const PaceBand& band, const Log& log) {
  int count = 0;
  const std::string sizes = log.range.parts_where([&](int n) {
    const auto is_missing = [&](const std::string& name) {
      return steady_row(log, {name, n}, band) == nullptr;
    };
    const bool is_gap = std::any_of(one.series.begin(), one.series.end(), is_missing);
    count += is_gap;
    return is_gap;
  });
  return {sizes, 2 * count >= log.range.count()};
}

Turn held_turn(const Executable& one, const Gaps& gaps, double pace) {
  return {one.program, gaps.sizes + format(" --pace %.5e", pace)};
}

}  // namespace

std::optional<Turn> next_turn(const Log& log, const std::vector<std::string>& programs) {
  const std::vector<Executable> all = executables_in(log, programs);
  const PaceBand fullest = fullest_band(log);
  const auto is_astray = [&](const Executable& one) { return gaps_of(one, fullest, log).are_most; };
  if (std::any_of(all.begin(), all.end(), is_astray)) {
    const Executable* latest = &all[0];
    double quickest = HUGE_VAL;
    for (const Executable& one : all) {
      if (one.last_run > latest->last_run) latest = &one;
      quickest = std::min(quickest, one.paces.back());
    }

    // A card that has warmed up may never go back, so aim for the pace that it has now.
    const PaceBand present = fullest_band(log, latest->paces.back());
    for (const Executable& one : all) {
      if (one.paces.size() >= MOST_FREE_RUNS || one.repeats_itself()) continue;
      if (const Gaps gaps = gaps_of(one, present, log); gaps.are_most)
        return Turn{one.program, gaps.sizes};
    }

    // At its power limit a card gives each kernel a clock of its own. By resting between launches,
    // the hungrier ones can keep to the quickest of those.
    const PaceBand held = fullest_band(log, quickest);
    for (const Executable& one : all) {
      if (one.was_held || held.holds(one.paces.back())) continue;
      if (const Gaps gaps = gaps_of(one, held, log); gaps.are_most)
        return held_turn(one, gaps, quickest);
    }
  }

  // A few stray points get one more try.
  for (const Executable& one : all) {
    const Gaps gaps = gaps_of(one, fullest, log);
    if (gaps.sizes.empty() || gaps.are_most || one.had_short_run) continue;
    return held_turn(one, gaps, fullest.middle);
  }
  return {};
}

std::vector<Row> keep_to_one_pace(Log& log) {
  const PaceBand band = fullest_band(log);
  std::vector<Row> changed;
  for (auto& [place, row] : log.rows) {
    const Row* steady = steady_row(log, place, band);
    const Row final =
        steady != nullptr ? *steady : *parse_row(replaced(row.line, ",ok,", ",noisy,"));
    if (final.line != row.line) changed.push_back(row = final);
  }
  return changed;
}

}  // namespace data
