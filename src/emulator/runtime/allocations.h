// The arrays that the emulated runtime knows: on the GPU, managed, pinned, and any that the program
// has named. The pages of those on the GPU are closed while host code runs.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "src/emulator/array.h"
#include "src/emulator/program_tables.h"

namespace emulator::runtime {

enum class Memory { device, managed, pinned, pageable };

struct Allocation {
  Memory memory;
  std::string name;
  char* start;
  std::size_t bytes;
  const void* made_at = nullptr;
  const char* made_by = "";  // "cudaMalloc"
  std::shared_ptr<void> owned{};
  std::unique_ptr<Array> checked{};  // if kernels may use it
  const VariableRecord* variable = nullptr;
  const void* freed_at = nullptr;
  bool is_open = false;

  // Of the copies and fills into it.
  std::size_t bytes_filled = 0;
  const void *filled_at = nullptr, *refused_at = nullptr;
};

// Null for an ordinary host address.
Allocation* allocation_at(const void* address);
// Everything that a kernel can reach.
std::vector<Allocation*> reachable_allocations();
const std::vector<Allocation*>& managed_variables();

// The variable on the GPU that host code means by this address; or null.
const VariableRecord* variable_shadowed_at(const void* address);

// Throws Refusal unless it is the start of such a variable.
Allocation& allocation_of_symbol(const void* symbol);

// What an address is that a kernel or the host may not use: "d_a, which line 9 has freed". May be
// empty.
std::string describe_forbidden(const void* address);

// For the work of one call.
void open_device_memory(Allocation& allocation);
void close_device_memory();

void release_all();

// Of the made-up card: what this machine can spare.
std::size_t device_bytes();

}  // namespace emulator::runtime
