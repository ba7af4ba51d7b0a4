// One product on the emulator: its matrices as the checker knows them, and its launch.
#pragma once

#include <optional>

#include "src/emulator/access.h"
#include "src/emulator/emulator.h"
#include "src/product/kernel_code.h"

namespace checking {

// The padding of their rows is outside them. C counts as unwritten where it holds its poison.
class ProductArrays {
 public:
  explicit ProductArrays(const Operands& operands);

  emulator::Array a, b, c;
};

// Its time limit suits the work of one tile.
emulator::LaunchPlan plan_for(const Tiling& tiling, const Shape& shape);

// Runs any emulated or traced copy. The observer hears only of a plain kernel.
void run_product(const KernelCode& code, const Operands& operands,
                 emulator::Observer* observer = nullptr);

}  // namespace checking
