// What the study's solutions share: all but the launch.
#pragma once

#include "matmul.h"

void launch(const int* a, const int* b, int* c, int n);

void allocateDeviceMemory(void** M, int size) { cudaMalloc(M, size); }
void deallocateDeviceMemory(void* M) { cudaFree(M); }

void matmul_optimized(const int* A, const int* B, int* C, const int* d_A, const int* d_B, int* d_C,
                      int n) {
  const size_t bytes = sizeof(int) * n * n;
  cudaMemcpy(const_cast<int*>(d_A), A, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(const_cast<int*>(d_B), B, bytes, cudaMemcpyHostToDevice);
  launch(d_A, d_B, d_C, n);
  cudaMemcpy(C, d_C, bytes, cudaMemcpyDeviceToHost);
}

inline int tiles_of(int n, int side) { return (n + side - 1) / side; }
