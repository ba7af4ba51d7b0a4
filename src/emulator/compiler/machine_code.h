// How wide nvcc has made a kernel's loads of shared memory, read from its machine code.
#pragma once

#include <string>

namespace emulator::compiler {

// A line for each function in a cubin, in the form of ptxas's own report:
//   ptxas info    : Shared loads of 'NAME' for 'sm_90': 32 narrow, 0 pairs, 8 quads
// Empty before capability 7.0, whose instructions have another form, and for any other file.
std::string shared_loads_in(const std::string& cubin);

}  // namespace emulator::compiler
