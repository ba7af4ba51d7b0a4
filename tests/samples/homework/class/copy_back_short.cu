#include "common.cuh"

void matmul_optimized(const int* A, const int* B, int* C, const int* d_A, const int* d_B, int* d_C, int n) {
  copy_in(A, B, d_A, d_B, n);
  plain<<<grid_of(n, 16), dim3(16, 16)>>>(d_A, d_B, d_C, n);
  cudaMemcpy(C, d_C, n * sizeof(int), cudaMemcpyDeviceToHost);
}
