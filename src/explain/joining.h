// How far nvcc joins loads of shared memory depends on more than the source shows. Where the build
// has the kernel's machine code, the rules are corrected until they give its mix of widths.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "src/product/compiled_kernels.h"

namespace explain {

// Where nvcc departs from the rules.
struct Joining {
  std::optional<int> steps_unrolled;  // as in SiteFacts, for every loop
  std::vector<int> widest;            // bytes, by array; 0 or absent for no limit

  bool departs() const { return steps_unrolled || widest != std::vector<int>(widest.size()); }
};

// The fewest departures that come close to `compiled`, or none if no few do.
Joining joining_that_gives(const LoadWidths& compiled, int arrays,
                           const std::function<LoadWidths(const Joining&)>& widths_with);

}  // namespace explain
