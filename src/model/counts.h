// The counts of --explain for the launches behind a series. Each is traced once in a run.
#pragma once

#include <string>

#include "src/data/series.h"
#include "src/explain/explanation.h"

// Such as "only kernels that ... can be traced, so not cublas"; empty if it can be.
std::string why_not_traced(const Series& series);

// Tag banks take as long to count as all the rest, and only the model needs them.
enum class Tags { not_needed, counted };

// For no card in particular, so with no rounds. Throws RunError.
const Explanation& counts_at(const Series& series, int n, Tags tags = Tags::not_needed);

// 6.1 is 61; 0 if unknown.
int capability_of(const Series& series);
