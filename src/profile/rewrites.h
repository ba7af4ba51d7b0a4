// What a block's requests would be if its kernel were changed.
#pragma once

#include <vector>

#include "src/profile/tracer.h"

namespace profile {

// Both are 0 for a flat array in which no padding shows.
struct SharedRows {
  int bytes, used_bytes;
};

// Padding is what no request touches at the end of every row.
SharedRows rows_of(const std::vector<Phase>& phases, const Tracer& tracer, int array);

// A shared array gets `spare_bytes` more after every `row_bytes`, or fewer if that is negative.
void pad_rows(Phase& phase, const std::vector<AccessSite>& sites, int array, int row_bytes,
              int spare_bytes);

// The threads of a block `across` wide and `down` tall come to be numbered down its columns.
void swap_axes(Phase& phase, int across, int down);

}  // namespace profile
