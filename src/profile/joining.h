// How far nvcc joins loads of shared memory depends on more than the source shows. Where the build
// has the kernel's machine code, the rules are corrected until they give its mix of widths.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "src/emulator/ptxas_report.h"

namespace profile {

using emulator::LoadWidths;

// Where nvcc departs from the rules.
struct Joining {
  std::optional<int> steps_unrolled;  // as in SiteFacts, for every loop
  std::vector<int> widest;            // bytes of a load, by array
};

// The fewest departures from `start` that come close to `compiled`; nothing if no few do.
std::optional<Joining> joining_that_gives(
    const LoadWidths& compiled, const Joining& start,
    const std::function<LoadWidths(const Joining&)>& widths_with);

}  // namespace profile
