// Stands in for CUDA's header.
#pragma once

#include "emulator/narrow_float.h"

inline namespace emulated {

using __half = NarrowFloat<10>;
using __half2 = NarrowPair<10>;
using half = __half;
using half2 = __half2;
EMULATOR_CONVERSIONS(half, __half, __half2)

}  // namespace emulated
