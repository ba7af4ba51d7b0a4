// The host's part of the first two steps: copy in, launch one thread for each element, copy back.
#pragma once

#include "matmul.h"

constexpr int BLOCK = 16;

__global__ void multiply(const unsigned* a, const unsigned* b, unsigned* c, int n);

// NOLINTBEGIN(misc-definitions-in-headers): each solution is a program of its own.
void allocateDeviceMemory(void** M, int size) { cudaMalloc(M, size); }

void deallocateDeviceMemory(void* M) { cudaFree(M); }

void matmul_optimized(const int* A, const int* B, int* C, const int* d_A, const int* d_B, int* d_C,
                      int n) {
  auto* a = reinterpret_cast<unsigned*>(const_cast<int*>(d_A));
  auto* b = reinterpret_cast<unsigned*>(const_cast<int*>(d_B));
  const size_t bytes = sizeof(int) * n * n;
  cudaMemcpy(a, A, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(b, B, bytes, cudaMemcpyHostToDevice);
  const int blocks = (n + BLOCK - 1) / BLOCK;
  multiply<<<dim3(blocks, blocks), dim3(BLOCK, BLOCK)>>>(a, b, reinterpret_cast<unsigned*>(d_C), n);
  cudaMemcpy(C, d_C, bytes, cudaMemcpyDeviceToHost);
}
// NOLINTEND(misc-definitions-in-headers)
