// The made-up card that a program sees, and what it allows each kernel.
#pragma once

#include <cstddef>
#include <optional>

#include "src/emulator/include/emulator/runtime_types.h"
#include "src/emulator/program_tables.h"

namespace emulator::runtime {

// The kernel whose copy on the host holds this address.
const KernelRecord& kernel_around(const void* code);

// How much dynamic shared memory it may be launched with.
std::size_t dynamic_shared_allowed(const KernelRecord& kernel);

std::size_t thread_stack_bytes();

}  // namespace emulator::runtime
