// One kernel asks for 60 KB of shared memory, and another is launched with it.
#include <cstdio>

extern __shared__ int pool[];

__global__ void asks(int* out) { *out = pool[15000] = 1; }
__global__ void does_not(int* out) { *out = pool[15000] = 2; }

int main() {
  int* out;
  cudaMallocManaged(&out, sizeof(int));
  cudaFuncSetAttribute(asks, cudaFuncAttributeMaxDynamicSharedMemorySize, 61440);
  asks<<<1, 1, 61440>>>(out);
  does_not<<<1, 1, 61440>>>(out);  // blamed
  std::puts(cudaGetErrorName(cudaGetLastError()));
  cudaDeviceSynchronize();
  return *out != 2;
}
