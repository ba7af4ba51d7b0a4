#include "matmul.cu"
#include "common.cuh"

void matmul_optimized(const int* A, const int* B, int* C, const int* d_A, const int* d_B, int* d_C, int n) {
  copy_in(A, B, d_A, d_B, n);
  multiply_shared<int, 32><<<grid_of(n, 32), dim3(32, 32)>>>(d_A, d_B, d_C, n, n, n, n, n, n);
  copy_out(C, d_C, n);
}
