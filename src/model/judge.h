// Two trials of the counts: the model against sweeps it has not seen, and sectors against ncu's.
#pragma once

#include <string>
#include <vector>

#include "src/data/series.h"

namespace model {

// A table in the making.
struct ModelTrial {
  std::string text;
  int rows = 0;
  double worst = 0;  // of the sectors' differences
  bool passed = true;
};

// A row of errors for each window and one for them all, beside those of a * n^3. A window may be a
// slice of the fitted card; n^3 is then scaled by the multiprocessors.
void judge_model(ModelTrial& trial, const data::Series& fitted,
                 const std::vector<data::Series>& windows);

// `profile` is ncu's CSV of a run of one kernel at these sizes. Throws RunError if it lacks one.
void judge_sectors(ModelTrial& trial, const data::Series& run, const std::string& profile);
constexpr double SECTOR_TOLERANCE = 0.02;

}  // namespace model
