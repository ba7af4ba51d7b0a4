// What a block's requests would be if its kernel were changed.
#pragma once

#include <vector>

#include "src/explain/tracer.h"

namespace explain {

// A shared array gets `spare_bytes` more after every `row_bytes`.
void pad_rows(Phase& phase, const std::vector<AccessSite>& sites, int array, int row_bytes,
              int spare_bytes);

// The threads of a block `across` wide and `down` tall come to be numbered down its columns.
void swap_axes(Phase& phase, int across, int down);

}  // namespace explain
