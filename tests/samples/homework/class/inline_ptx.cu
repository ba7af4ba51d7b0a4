#include "common.cuh"

__global__ void mine(const int* a, const int* b, int* c, int n) {
  int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
  if (row >= n || col >= n) return;
  int sum = 0;
  for (int k = 0; k < n; k++) asm("mad.lo.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a[row * n + k]), "r"(b[k * n + col]));
  c[row * n + col] = sum;
}

void matmul_optimized(const int* A, const int* B, int* C, const int* d_A, const int* d_B, int* d_C, int n) {
  copy_in(A, B, d_A, d_B, n);
  mine<<<grid_of(n, 16), dim3(16, 16)>>>(d_A, d_B, d_C, n);
  copy_out(C, d_C, n);
}
