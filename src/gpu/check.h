// The function through which every CUDA call goes.
#pragma once

#include <cuda_runtime_api.h>

// Throws RunError unless the call succeeded. `doing` completes "while ...".
void check(cudaError_t status, const char* doing);

namespace gpu {

// Set by take_slice, and 0 on a whole card.
inline int multiprocessors_in_slice = 0;

// Of the current device, or of the slice of it that is in use.
inline int attribute(cudaDeviceAttr which) {
  if (which == cudaDevAttrMultiProcessorCount && multiprocessors_in_slice > 0) {
    return multiprocessors_in_slice;
  }
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device), "asking which GPU is in use");
  check(cudaDeviceGetAttribute(&value, which, device), "reading the GPU's properties");
  return value;
}

}  // namespace gpu
