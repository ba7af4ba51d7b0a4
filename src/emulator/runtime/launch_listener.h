// For a tool that is linked with the runtime, as the profiler is.
#pragma once

#include "src/emulator/emulator.h"
#include "src/emulator/program_tables.h"

namespace emulator::runtime {

struct ReadyLaunch {
  const KernelRecord& kernel;
  LaunchPlan plan;
  ThreadBody traced, quick;
};

// If set, is called as each launch is about to run. It may run blocks, which then print nothing,
// but must leave memory as it found it.
inline void (*before_launch)(const ReadyLaunch&) = nullptr;

}  // namespace emulator::runtime
