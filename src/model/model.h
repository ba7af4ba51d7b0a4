// The model of a sweep: five costs fitted to one series, which turn counts into seconds.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "src/data/series.h"
#include "src/model/fit.h"

namespace model {

constexpr std::array CAUSE_NAMES{"useful_work",   "padded_tiles", "uneven_rounds", "extra_sectors",
                                 "waiting_loads", "L1_conflicts", "L2_misses"};

struct Prediction {
  int n;
  double seconds;
  std::array<double, CAUSE_NAMES.size()> causes;  // in seconds; they add up
};

// The sizes of some relative errors.
struct Errors {
  double median = 0, worst = 0;

  bool good() const { return median <= 0.02 && worst <= 0.07; }
};
Errors summary_of(std::vector<double> errors);

// A sentence that starts with the file's path; empty if the series can be modelled.
std::string why_not_modelled(const data::Series& series);

class Model {
 public:
  explicit Model(const data::Series& series);  // throws RunError

  // On another number of the same multiprocessors, if one is given: a slice of the card.
  Prediction at(int n, int multiprocessors = 0) const;

  // What predict.sh --details prints.
  std::string details() const;

  std::vector<Prediction> fitted;  // for each point of the series
  Errors errors;                   // of its steady points
  std::size_t cause_count;         // the last cause counts only where it occurs

 private:
  data::Series series_;
  Costs costs_;
};

}  // namespace model
