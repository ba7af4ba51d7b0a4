// The fastest rung that uses only ordinary arithmetic.
#pragma once

#include "kernels/common/launching.cuh"
#include "src/harness/kernel_code.h"

namespace tuned {
inline namespace ON_THIS_DEVICE {

std::size_t scratch_bytes(Type type, const Shape& shape);

void multiply(const Operands& operands);

// Does nothing unless the kernels queued before it set *wanted, which is in device memory.
void multiply_if(const int* wanted, const Operands& operands);

}  // namespace ON_THIS_DEVICE
}  // namespace tuned
