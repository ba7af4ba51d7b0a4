// cudaMemcpy, cudaMemset and their kin, and what they can tell of an array that was never filled.
#pragma once

#include <string>

#include "src/emulator/runtime/allocations.h"

namespace emulator::runtime {

// For a kernel that has read an element of it which nothing wrote.
std::string why_unwritten(const Allocation& allocation);

// A kernel may read what has been copied so far. `description` is a sentence on its launch.
void note_kernel_queued();
void note_kernel_ran(std::function<std::string()> description);

}  // namespace emulator::runtime
