// Holds the kernel and its launcher.
#include "conv.h"
namespace {
__global__ void k(float* o, const float* in, int n) {
  if (threadIdx.x < n) o[threadIdx.x] = tap(in, threadIdx.x, n);
}
}  // namespace
cudaError_t convolve(float* out, const float* in, int n, const float (&mask)[3]) {
  cudaMemcpyToSymbol(Mask, mask, sizeof mask);
  k<<<1, 128>>>(out, in, n);
  return cudaDeviceSynchronize();
}
