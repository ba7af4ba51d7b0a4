// Declares the convolution that main.cpp calls.
#pragma once
#include <cuda_runtime.h>
cudaError_t convolve(float* out, const float* in, int n, const float (&mask)[3]);
#ifdef __CUDACC__
extern __constant__ float Mask[3];
__device__ float tap(const float* in, int i, int n);
#endif
