#include "common.cuh"

__global__ void mine(const int* a, const int* b, int* c, int n) {
  int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
  __shared__ int left[16][16], right[16][16];
  int sum = 0;
  for (int k0 = 0; k0 < n; k0 += 16) {
    left[threadIdx.y][threadIdx.x] = row < n && k0 + threadIdx.x < n ? a[row * n + k0 + threadIdx.x] : 0;
    right[threadIdx.y][threadIdx.x] = col < n && k0 + threadIdx.y < n ? b[(k0 + threadIdx.y) * n + col] : 0;
    for (int k = 0; k < 16; k++) sum += left[threadIdx.y][k] * right[k][threadIdx.x];
    __syncthreads();
  }
  if (row < n && col < n) c[row * n + col] = sum;
}

void matmul_optimized(const int* A, const int* B, int* C, const int* d_A, const int* d_B, int* d_C, int n) {
  copy_in(A, B, d_A, d_B, n);
  mine<<<grid_of(n, 16), dim3(16, 16)>>>(d_A, d_B, d_C, n);
  copy_out(C, d_C, n);
}
