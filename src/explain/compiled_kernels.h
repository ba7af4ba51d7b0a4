// The registers and shared memory of each plain kernel, as nvcc reported them during the build.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/common/element_type.h"
#include "src/explain/occupancy.h"

struct CompiledKernel {
  std::string name;
  Type type;
  int block;
  int capability;
  Footprint footprint;
};

// From the output of `ptxas -v`.
std::vector<CompiledKernel> kernels_in_report(const std::string& report);

// Of this build; empty without nvcc.
const std::vector<CompiledKernel>& compiled_kernels();

// Of the machine code that a card would run: the newest of its generation that is not too new.
// Without a block, the kernel is the same for all.
std::optional<Footprint> footprint_among(const std::vector<CompiledKernel>& kernels,
                                         std::string_view name, Type type, std::optional<int> block,
                                         int capability);
