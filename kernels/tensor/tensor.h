// The top rung: float at full accuracy, and exact int, on Hopper's tensor cores.
#pragma once

#include "src/harness/kernel_code.h"

KernelCode tensor_gpu(int block);

namespace tensor {

// Whether the guard sent the product last computed with these operands to `tuned`, or its size did.
bool went_to_tuned(const Operands& operands);

}  // namespace tensor
