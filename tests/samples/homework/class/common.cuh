// What an instructor might hand out: the allocation, the copies and a plain kernel.
#pragma once
#include "matmul.h"

void allocateDeviceMemory(void** M, int size) { cudaMalloc(M, size); }
void deallocateDeviceMemory(void* M) { cudaFree(M); }

inline void copy_in(const int* A, const int* B, const int* d_A, const int* d_B, int n) {
  cudaMemcpy((void*)d_A, A, sizeof(int) * n * n, cudaMemcpyHostToDevice);
  cudaMemcpy((void*)d_B, B, sizeof(int) * n * n, cudaMemcpyHostToDevice);
}

inline void copy_out(int* C, const int* d_C, int n) {
  cudaMemcpy(C, d_C, sizeof(int) * n * n, cudaMemcpyDeviceToHost);
}

inline dim3 grid_of(int n, int tile) { return dim3((n + tile - 1) / tile, (n + tile - 1) / tile); }

__global__ void plain(const int* a, const int* b, int* c, int n) {
  int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n || col >= n) return;
  int sum = 0;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}
