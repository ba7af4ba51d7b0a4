#include "common.cuh"

__global__ void halves(const int* a, const int* b, int* c, int n) {
  extern __shared__ int tiles[];
  const int t = blockDim.x, x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * t + y, col = blockIdx.x * t + x;
  int *left = tiles, *right = tiles + t * t, sum = 0;
  for (int k0 = blockIdx.z * t; k0 < n; k0 += 2 * t) {
    left[y * t + x] = row < n && k0 + x < n ? a[row * n + k0 + x] : 0;
    right[y * t + x] = col < n && k0 + y < n ? b[(k0 + y) * n + col] : 0;
    __syncthreads();
    for (int k = 0; k < t; k++) sum += left[y * t + k] * right[k * t + x];
    __syncthreads();
  }
  if (row < n && col < n) atomicAdd(&c[row * n + col], sum);
}

void matmul_optimized(const int* A, const int* B, int* C, const int* d_A, const int* d_B, int* d_C, int n) {
  copy_in(A, B, d_A, d_B, n);
  cudaMemset(d_C, 0, sizeof(int) * n * n);
  const int tile = n < 100 ? 8 : 16, tiles = (n + tile - 1) / tile;
  cudaFuncSetCacheConfig(halves, cudaFuncCachePreferShared);
  halves<<<dim3(tiles, tiles, 2), dim3(tile, tile), 2 * tile * tile * sizeof(int)>>>(d_A, d_B, d_C, n);
  copy_out(C, d_C, n);
}
