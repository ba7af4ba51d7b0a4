// The limits that every card puts on a launch.
#pragma once

#include "src/emulator/emulator.h"

namespace emulator {

constexpr int REGISTERS_OF_A_BLOCK = 65536;

// Registers are given out to a thread in eights, and to four warps at a time.
constexpr int most_threads_with(int registers) {
  return REGISTERS_OF_A_BLOCK / ((registers + 7) / 8 * 8) / (4 * WARP_SIZE) * (4 * WARP_SIZE);
}

// Throws LaunchRefused.
void check_limits(const LaunchPlan& plan);

}  // namespace emulator
