// Command: make NVCC=
// Right outcome: a line saying to drop the launcher and keep multiply_yours and tiling_yours.
#include <cuda_runtime.h>

__global__ void product(const float* a, const float* b, float* c, int m, int k, int n) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= m || col >= n) return;
  float sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + col];
  c[row * n + col] = sum;
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int k, int n) {
  product<<<dim3((n + 15) / 16, (m + 15) / 16), dim3(16, 16)>>>(a, b, c, m, k, n);
  cudaDeviceSynchronize();
}
