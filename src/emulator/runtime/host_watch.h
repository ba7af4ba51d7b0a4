// Host code runs at full speed, with no hooks. What it must not touch is on pages that are closed
// to it: the GPU's memory, and pinned or managed memory that unfinished work may use. The signal
// that a touch raises tells the line.
#pragma once

#include <cstddef>

#include "src/emulator/runtime/footprint.h"

namespace emulator::runtime {

struct Allocation;

// Whole pages.
struct Watch {
  char* start;
  std::size_t bytes;
  Use use;  // by the GPU
};

// The pages that hold nothing but that part of the allocation.
Watch watch_over(const Allocation& allocation, char* start, std::size_t bytes, Use use);

void begin_watch(const Watch& watch);
void end_watch(const Watch& watch);

// Before work runs, and before the host goes on.
void lift_watches();
void impose_watches();

}  // namespace emulator::runtime
