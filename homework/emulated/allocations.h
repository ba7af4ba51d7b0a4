// The arrays that the emulated runtime knows: on the device, pinned, and the driver's own.
#pragma once

#include <memory>
#include <string>

#include "homework/emulated/runtime.h"
#include "src/emulator/array.h"

namespace cuda_emulation {

struct Allocation {
  Memory memory;
  std::string name;
  char* start;
  std::size_t bytes;
  std::shared_ptr<void> owned{};
  std::unique_ptr<emulator::Array> checked{};  // if kernels may use it
  std::size_t bytes_copied_in = 0;
};

// Null for an ordinary host address.
Allocation* allocation_at(const void* address);

}  // namespace cuda_emulation
