// Stands in for CUDA's header.
#pragma once

#include "emulator/narrow_float.h"

inline namespace emulated {

using __nv_bfloat16 = NarrowFloat<7>;
using __nv_bfloat162 = NarrowPair<7>;
using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;
EMULATOR_CONVERSIONS(bfloat16, __nv_bfloat16, __nv_bfloat162)

}  // namespace emulated
