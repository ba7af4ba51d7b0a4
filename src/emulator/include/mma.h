// Stands in for CUDA's header, so that only a use of wmma is refused, and not `using namespace`.
#pragma once

#include "cuda_fp16.h"

namespace nvcuda {}
