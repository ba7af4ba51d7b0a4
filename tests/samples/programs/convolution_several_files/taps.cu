// Holds the mask and the device function that applies it.
#include "conv.h"
__constant__ float Mask[3];
__device__ float tap(const float* in, int i, int n) {
  float s = 0;
  for (int k = 0; k < 3; k++) s += Mask[k] * __ldg(in + min(max(i + k - 1, 0), n - 1));
  return s;
}
