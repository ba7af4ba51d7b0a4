// In `for (i = lane; i < k; i += 32)` some lanes make one trip more than others. nvcc unrolls such
// a loop by four, and each lane runs its odd trips first, so the lanes fall out of step.
#pragma once

#include <vector>

#include "src/explain/tracer.h"

namespace explain {

constexpr int TRIPS_UNROLLED = 4;

// Regroups one warp's requests at a site in such a loop.
void run_odd_trips_first(std::vector<Request>& requests, int site);

}  // namespace explain
