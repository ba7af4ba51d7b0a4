// What a running kernel thread can ask of the emulator. The shim gives these their CUDA names.
#pragma once

#include <cstdint>

#include "src/emulator/emulator.h"

namespace cpu {

constexpr int WARP_SIZE = 32;

struct Index {
  unsigned x, y, z;
};

struct ThreadPlace {
  Index thread, block;
  Extent block_extent, grid_extent;
  int rank;             // in the block, x counting fastest; 32 in a row make a warp
  int barriers_passed;  // by the block
};

// Of the thread that is running.
extern ThreadPlace place;

struct SourceLine {
  const char* file;
  int line;
};

void wait_for_block(SourceLine barrier);
void wait_for_warp(unsigned lanes, SourceLine barrier);

// Each of `lanes` offers a value and gets the one that lane `source` offered.
std::uint64_t exchange_in_warp(unsigned lanes, std::uint64_t value, int source, SourceLine where);

// Ends the launch with a KernelFault. For places that an exception could not unwind from.
void stop_kernel(const char* what_thread_did);

}  // namespace cpu
