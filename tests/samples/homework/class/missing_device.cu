#include "common.cuh"

int index_of(int row, int col, int n) { return row * n + col; }

__global__ void mine(const int* a, const int* b, int* c, int n) {
  int sum = 0;
  for (int k = 0; k < n; k++) sum += a[index_of(blockIdx.y, k, n)] * b[index_of(k, blockIdx.x, n)];
  c[index_of(blockIdx.y, blockIdx.x, n)] = sum;
}

void matmul_optimized(const int* A, const int* B, int* C, const int* d_A, const int* d_B, int* d_C, int n) {
  copy_in(A, B, d_A, d_B, n);
  mine<<<dim3(n, n), 1>>>(d_A, d_B, d_C, n);
  copy_out(C, d_C, n);
}
