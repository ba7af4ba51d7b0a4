// All that --explain knows of one kernel at one shape, and the ways to print it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/explain/advice.h"
#include "src/explain/geometry.h"
#include "src/explain/line_costs.h"
#include "src/explain/occupancy.h"
#include "src/explain/placed_loads.h"
#include "src/explain/time_model.h"
#include "src/explain/traffic.h"

namespace explain {

// The GPU that the counts are for: a real one, or as much of one as the options describe.
struct Target {
  std::string name;  // empty unless it is a real one
  std::optional<int> multiprocessors;
  std::optional<int> capability;
  std::optional<Capacity> capacity;
};

// One kernel on one multiprocessor of the target.
struct Residency {
  std::optional<Footprint> footprint;
  std::vector<Limit> limits;  // empty when the target's capacity is unknown
  std::optional<int> blocks;
  std::optional<double> occupancy;
};

struct Explanation {
  std::string kernel;
  std::string block;  // 8, 16, 32 or auto
  Type type;
  Tiling tiling;
  Target target;
  Residency residency;

  Shape shape;
  Geometry geometry;
  std::optional<Rounds> rounds;
  Traffic traffic;
  TagAverages tags;
  std::optional<SampleLoad> sample_a, sample_b;

  std::vector<LineCost> lines;              // worst first
  std::optional<Work> work;                 // what the prediction is made from
  std::optional<PredictedTime> prediction;  // where the target's speeds are known
  std::vector<Advice> advice;               // best first; needs a prediction

  double idle_threads() const {
    return static_cast<double>(geometry.threads) - traffic.writing_threads;
  }
  double idle_share() const { return idle_threads() / static_cast<double>(geometry.threads); }
};

// In csv.cpp: one row for a size, or with --lines one for each of its lines.
std::string csv_header();
std::string csv_row(const Explanation& explanation);
std::string lines_csv_header();
std::string lines_csv_rows(const Explanation& explanation);

// In sentences.cpp: several paragraphs for one size, a table for many, and --lines.
std::string in_sentences(const Explanation& explanation);
std::string table_heading(const Explanation& explanation);
std::string table_row(const Explanation& explanation);
std::string line_by_line(const Explanation& explanation);

}  // namespace explain
