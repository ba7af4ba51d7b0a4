// What nvcc's assembler says of each kernel, when it is given -v.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace emulator {

// Loads of shared memory of up to 4, of 8 and of 16 bytes a lane.
using LoadWidths = std::array<int, 3>;

struct PtxasEntry {
  std::string symbol;
  int capability;
  int registers;                             // of a thread
  int shared_bytes;                          // static
  std::optional<LoadWidths> shared_loads{};  // if compiler/machine_code.h has added them
};

std::vector<PtxasEntry> ptxas_entries(const std::string& report);

}  // namespace emulator
