// The limits that every card puts on a launch.
#pragma once

#include <string>

#include "src/emulator/emulator.h"

namespace emulator {

constexpr int MOST_BLOCK_THREADS = 1024;
constexpr int MOST_BLOCK_Z = 64;
constexpr int MOST_GRID_X = 2147483647;
constexpr int MOST_GRID_Y_AND_Z = 65535;
constexpr int REGISTERS_OF_A_BLOCK = 65536;

// Registers are given out to a thread in eights, and to four warps at a time.
constexpr int most_threads_with(int registers) {
  return REGISTERS_OF_A_BLOCK / ((registers + 7) / 8 * 8) / (4 * WARP_SIZE) * (4 * WARP_SIZE);
}

// Throws LaunchRefused.
void check_limits(const LaunchPlan& plan);

// Why a block of that many threads cannot launch, and the cure.
std::string beyond_launch_bounds(int threads, int most_threads);
std::string beyond_registers(int threads, int registers);

}  // namespace emulator
