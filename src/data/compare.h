// Data files side by side, on the sizes that they all have.
#pragma once

#include "src/data/series.h"

namespace data {

// The table of compare.sh. The first series is the one that the others are held against.
std::string comparison_table(const std::vector<Series>& all);

}  // namespace data
