// Corners of C++ that nvcc takes: a case label, 0 for a pointer, cudaFree as a deleter, half.
#include <cuda_fp16.h>

#include <cstdio>
#include <memory>

__global__ void reverse(int* out, const int* bias, int mode) {
  switch (mode) {
    case 0:
      __shared__ int held[4];
      held[threadIdx.x] = threadIdx.x + (bias ? *bias : 0);
      __syncthreads();
      out[threadIdx.x] = held[3 - threadIdx.x];
  }
}

__global__ void halve(float* x) { *x = __half2float(__float2half(3.0f) * __float2half(0.5f)); }

int main() {
  asm volatile("" ::: "memory");
  int* out;
  float* x;
  cudaMallocManaged(&out, 4 * sizeof(int));
  cudaMallocManaged(&x, sizeof(float));
  const std::shared_ptr<int> owner(out, cudaFree);
  reverse<<<1, 4>>>(out, 0, 0);
  halve<<<1, 1>>>(x);
  cudaDeviceSynchronize();
  std::printf("%d %g\n", out[0], *x);
}
