// The shape of one curve, and the counts that go with its rises and falls. Points go by index.
#pragma once

#include <optional>
#include <string>

#include "src/data/series.h"
#include "src/model/counts.h"

namespace report {

// Empty if the explorer and the causes can have this curve's counts.
std::string why_not_explored(const data::Series& series);

// A change in the counts, in words, and the explorer's panel that shows it.
struct Cause {
  std::string words;
  std::string panel;
  double predicted = 0;  // the relative change in time, where the counts give one
};

class SweepShape {
 public:
  explicit SweepShape(const data::Series& series);

  const data::Series& series;
  const bool is_counted;
  const int size;

  const data::Point& operator[](int i) const { return series.points[i]; }
  const model::Counts& counts(int i) const;
  double change(int from, int to) const { return (*this)[to].seconds / (*this)[from].seconds - 1; }

  // These three are about points i and i + 1. Neighbours are steady, and so near in size that n^3
  // alone would move the time under 2%.
  data::Gap gap(int i) const { return data::judge_gap((*this)[i], (*this)[i + 1], false); }
  bool are_neighbours(int i) const;
  bool share_a_grid(int i) const;

  // How far a point stands out from the nearer of its neighbours: above 0 a spike, below 0 a dip.
  double peak_height(int i) const;

  // The typical change between neighbours that share a grid; 0 if there are none. A spike or dip
  // that dwarfs all others is no part of it.
  double ripple() const;
  std::optional<int> lone_peak() const;

  // How the busiest multiprocessor's work changes. Needs the counts.
  Cause work_cause(int from, int to) const;

  // The point before the boundary at which that predicts the largest step, whatever was measured.
  std::optional<int> tile_step() const;

  // What a load costs more (sign 1) or less (-1) at point i, by the fraction `least`, than at both
  // `beside` and `other`. It names only what this card pays for.
  std::optional<Cause> load_cause(int i, int beside, int other, int sign, double least) const;
};

// Whether a global load pays for passes over the L1 banks. Where a file names no capability it may.
bool pays_for_passes(const data::Series& series);

}  // namespace report
