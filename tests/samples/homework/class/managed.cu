#include <algorithm>
#include <cstdio>
#include <cstring>
#include <vector>
#include "matmul.h"

void allocateDeviceMemory(void** M, int size) { cudaMallocManaged(M, size); }
void deallocateDeviceMemory(void* M) { cudaFree(M); }

__constant__ int side;

__global__ void strided(const int* a, const int* b_transposed, int* c) {
  if (blockIdx.x + threadIdx.x == 0) printf("<<<%d, %d>>>\n", gridDim.x, blockDim.x);
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < side * side; i += gridDim.x * blockDim.x) {
    long long sum = 0;
    for (int k = 0; k < side; k++) sum += (long long)a[i / side * side + k] * b_transposed[i % side * side + k];
    c[i] = (int)sum;
  }
}

void matmul_optimized(const int* A, const int* B, int* C, const int* d_A, const int* d_B, int* d_C, int n) {
  std::copy(A, A + n * n, const_cast<int*>(d_A));
  for (int i = 0; i < n * n; i++) const_cast<int*>(d_B)[i % n * n + i / n] = B[i];
  cudaMemcpyToSymbol(side, &n, sizeof n);
  cudaDeviceProp card;
  cudaGetDeviceProperties(&card, 0);
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  auto kernel = strided;
  kernel<<<card.multiProcessorCount * 2, card.maxThreadsPerBlock / 4>>>(d_A, d_B, d_C);
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float ms;
  cudaEventElapsedTime(&ms, start, stop);
  printf("%s took %f ms", card.name, ms);
  std::memcpy(C, d_C, sizeof(int) * n * n);
}
