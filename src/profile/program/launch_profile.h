// The profile of one launch in a whole program, from blocks that are traced just before it runs.
#pragma once

#include "src/emulator/runtime/launch_listener.h"
#include "src/profile/profile.h"

namespace profile {

struct LaunchProfile : Profile {
  std::size_t blocks_traced;
  bool has_whole_blocks;  // if not, the start of each block's loop stands for the rest
};

// Leaves the program's memory as it was. Throws RunError.
LaunchProfile profile_of(const emulator::runtime::ReadyLaunch& launch, const Target& target);

}  // namespace profile
