// What the build learnt from nvcc of each plain kernel: its registers, shared memory and loads.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/emulator/ptxas_report.h"
#include "src/product/element_type.h"

inline namespace product {

// What the compiled kernel takes.
struct Footprint {
  int registers_per_thread, shared_bytes_per_block;
};

using emulator::LoadWidths;

struct CompiledKernel {
  std::string name;
  Type type;
  int block;
  int capability;
  Footprint footprint;
  std::optional<LoadWidths> shared_loads{};
};

// From the output of `ptxas -v`, with the lines that the kernel compiler adds.
std::vector<CompiledKernel> kernels_in_report(const std::string& report);

// Of this build; empty without nvcc.
const std::vector<CompiledKernel>& compiled_kernels();

// Of the machine code that a card would run: the newest of its generation that is not too new.
// Without a block, the kernel is the same for all.
std::optional<CompiledKernel> compiled_among(const std::vector<CompiledKernel>& kernels,
                                             std::string_view name, Type type,
                                             std::optional<int> block, int capability);

}  // namespace product
