#include "common.cuh"

void matmul_optimized(const int* A, const int* B, int* C, const int* d_A, const int* d_B, int* d_C, int n) {
  copy_in(A, B, d_A, d_B, n);
  plain<<<dim3(n / 32, n / 32), dim3(32, 32)>>>(d_A, d_B, d_C, n);
  copy_out(C, d_C, n);
}
