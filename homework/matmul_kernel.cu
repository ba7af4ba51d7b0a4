// Your homework. This file is right but slow: make it fast. See docs/homework.md.
//
//     make check-homework   says whether it is right, with no GPU
//     make 64               checks one small size
//     make 4096             checks and times the size that counts
//     make grade            checks many sizes, odd ones too, and gives the score

#include <cstdio>
#include <cstdlib>

#include "matmul.h"

// Wrap every CUDA call in this: an error that nobody looks at shows up later as a wrong product.
#define CHECK(call) check((call), #call)

static void check(cudaError_t result, const char* call) {
  if (result != cudaSuccess) {
    std::fprintf(stderr, "%s failed: %s\n", call, cudaGetErrorString(result));
    std::exit(1);
  }
}

constexpr int BLOCK = 16;

// One thread computes one element of C. The sum is unsigned because it overflows, and only
// unsigned arithmetic is promised to wrap.
__global__ void multiply(const int* a, const int* b, int* c, int n) {
  const int row = blockIdx.y * BLOCK + threadIdx.y;
  const int col = blockIdx.x * BLOCK + threadIdx.x;
  if (row >= n || col >= n) return;

  unsigned sum = 0;
  for (int i = 0; i < n; ++i) {
    sum += static_cast<unsigned>(a[row * n + i]) * static_cast<unsigned>(b[i * n + col]);
  }
  c[row * n + col] = static_cast<int>(sum);
}

void allocateDeviceMemory(void** M, int size) { CHECK(cudaMalloc(M, size)); }

void deallocateDeviceMemory(void* M) { CHECK(cudaFree(M)); }

void matmul_optimized(const int* A, const int* B, int* C, const int* d_A, const int* d_B, int* d_C,
                      int n) {
  // The signature calls d_A and d_B const, but filling them is your job.
  const size_t bytes = sizeof(int) * n * n;
  CHECK(cudaMemcpy(const_cast<int*>(d_A), A, bytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(const_cast<int*>(d_B), B, bytes, cudaMemcpyHostToDevice));

  const int blocks = (n + BLOCK - 1) / BLOCK;
  multiply<<<dim3(blocks, blocks), dim3(BLOCK, BLOCK)>>>(d_A, d_B, d_C, n);
  CHECK(cudaGetLastError());

  CHECK(cudaMemcpy(C, d_C, bytes, cudaMemcpyDeviceToHost));
}
