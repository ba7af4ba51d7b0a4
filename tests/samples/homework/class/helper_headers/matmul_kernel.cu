#include "matmul.h"
#include "tiles.cuh"

void allocateDeviceMemory(void** M, int size) { cudaMalloc(M, size); }
void deallocateDeviceMemory(void* M) { cudaFree(M); }

template <int TILE>
static void go(const int* a, const int* b, int* c, int n) {
  const dim3 grid(divide_up(n, TILE), divide_up(n, TILE));
  if (n % 2) LAUNCH((mm::blocked<int, TILE, 4>), grid, dim3(TILE / 4, TILE / 4), a, b, c, NULL, n);
  else ::mm::blocked<int, TILE, (TILE > 32 ? 8 : 4)><<<grid, dim3(8, 8), 0, 0>>>(a, b, c, nullptr, n);
}

void matmul_optimized(const int* A, const int* B, int* C, const int* d_A, const int* d_B, int* d_C, int n) {
  cudaMemcpy((void*)d_A, A, sizeof(int) * n * n, cudaMemcpyHostToDevice);
  cudaMemcpy((void*)d_B, B, sizeof(int) * n * n, cudaMemcpyHostToDevice);
  (n > 100 ? go<64> : go<32>)(d_A, d_B, d_C, n);
  cudaMemcpy(C, d_C, sizeof(int) * n * n, cudaMemcpyDeviceToHost);
}
