// The limits that every card puts on a launch.
#pragma once

#include "src/emulator/emulator.h"

namespace cpu {

// Throws LaunchRefused.
void check_limits(const LaunchPlan& plan);

}  // namespace cpu
