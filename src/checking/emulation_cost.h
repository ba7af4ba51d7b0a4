// The emulator is some 100000 times slower than a GPU, so long runs are refused before they start.
#pragma once

#include <vector>

#include "src/product/kernel_code.h"

namespace checking {

bool is_quick_to_trace(const Shape& shape);

// Throws UsageError, naming a size that fits, if the run would take more than about a minute.
void refuse_long_emulation(const std::vector<Shape>& shapes, const std::vector<KernelCode>& kernels,
                           Type type);

}  // namespace checking
