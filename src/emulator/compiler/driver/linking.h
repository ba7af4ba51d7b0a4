// Lets the three copies of one source live in one program. The GPU's two get names of their own,
// and share their variables. The host's gets the tables by which the runtime finds them.
#pragma once

#include <string>
#include <vector>

#include "src/emulator/compiler/assembly.h"
#include "src/emulator/compiler/outline.h"
#include "src/emulator/ptxas_report.h"

namespace emulator::compiler {

struct CompiledCopies {
  const Outline& outline;  // of the GPU's pass
  Assembly host, traced, quick;
  std::string unit;     // tells this source from the program's others
  bool is_relocatable;  // nvcc's -rdc: kernels may use what other sources define
  int capability;
  std::vector<PtxasEntry> from_nvcc;
};

// What ptxas would refuse: too much static shared memory, or constant memory. As a compiler's
// errors, or empty.
std::string excess_memory(const CompiledCopies& copies);

// The assembly of each, in the order in which they must be linked.
std::vector<std::string> joined_copies(const CompiledCopies& copies);

// What the linker needs besides the runtime's object.
std::vector<std::string> runtime_link_flags();

}  // namespace emulator::compiler
