// The counts of --explain for the launches behind a series, by the kernel as it was timed. Each is
// traced once in a run.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "src/data/series.h"
#include "src/explain/explanation.h"

namespace model {

// For no card in particular, so with no rounds.
struct Counts {
  Type type;
  Tiling tiling;
  Shape shape;
  explain::Geometry geometry;
  double idle_threads, idle_share;
  explain::TagAverages tags;
  std::array<std::optional<explain::SampleLoad>, 2> sample_loads;  // of A and B, if it reads them
  explain::Traffic traffic;
  std::vector<explain::LineCost> lines;  // worst first
};

// Such as "only kernels that ... can be traced, so not cublas"; empty if it can be.
std::string why_not_traced(const data::Series& series);

// The report traces no longer curve.
constexpr std::size_t MOST_EXPLORED_SIZES = 200;

// Tag banks are slow to count, and only the model needs them. A padded sweep seldom gets one.
enum class Tags { unless_padded, counted };

// Throws RunError.
const Counts& counts_at(const data::Series& series, int n, Tags tags = Tags::unless_padded);

// Traces them on all cores. A series that cannot be traced is left for counts_at to refuse.
void trace_ahead(const std::vector<const data::Series*>& all);

// 6.1 is 61; 0 if unknown.
int capability_of(const data::Series& series);

}  // namespace model
