// The top rung: float at full accuracy, double, and exact int, on Hopper's tensor cores.
#pragma once

#include "kernels/tuned/tuned.h"

KernelCode tensor_gpu(int block);

namespace tensor {

// What a double product chooses among. None where the build has no code for sm_90a.
const std::vector<tuned::Option>& double_options();

// Whether the product last computed with these operands, in float or int, was sent to `tuned` by
// the guard or by its size.
bool went_to_tuned(const Operands& operands);

}  // namespace tensor
