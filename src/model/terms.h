// From a launch's counts to the model's terms. docs/model.md gives the reasons.
#pragma once

#include "src/model/counts.h"
#include "src/model/fit.h"

namespace model {

// Amounts of work are in blocks' worth of steps along k, on one multiprocessor.
struct Terms {
  double useful;   // the multiply-adds asked for
  double tiled;    // with the rest of their tiles
  double spilled;  // stands for waiting on main memory
  double work;     // all that, with uneven rounds. Time is this times a fitted cost.
  Factors factors;
};

// `capability` is 0 where it is not known.
Terms terms_of(const Counts& counts, int multiprocessors, int capability);

}  // namespace model
