// Adds the blocks' partial dot products under a spin lock.
#include <stdio.h>
struct Lock {
  int* mutex;
  Lock(void) {
    int z = 0;
    cudaMalloc((void**)&mutex, sizeof(int));
    cudaMemcpy(mutex, &z, sizeof(int), cudaMemcpyHostToDevice);
  }
  __device__ void lock(void) {
    while (atomicCAS(mutex, 0, 1) != 0)
      ;
    __threadfence();
  }
  __device__ void unlock(void) {
    __threadfence();
    atomicExch(mutex, 0);
  }
};
__global__ void dot(Lock l, float* a, float* c) {
  __shared__ float cache[128];
  int t = threadIdx.x;
  float x = a[t + blockIdx.x * 128];
  cache[t] = x * x;
  __syncthreads();
  for (int i = 64; i != 0; i /= 2) {
    if (t < i) cache[t] += cache[t + i];
    __syncthreads();
  }
  if (t == 0) {
    l.lock();
    *c += cache[0];
    l.unlock();
  }
}
int main(void) {
  float *a, *da, *dc, c;
  Lock l;
  cudaSetDeviceFlags(cudaDeviceMapHost);
  cudaHostAlloc((void**)&a, 4096, cudaHostAllocWriteCombined | cudaHostAllocMapped);
  for (int i = 0; i < 1024; i++) a[i] = 2;
  cudaHostGetDevicePointer(&da, a, 0);
  cudaMalloc(&dc, 4);
  cudaMemset(dc, 0, 4);
  dot<<<8, 128>>>(l, da, dc);
  cudaMemcpy(&c, dc, 4, cudaMemcpyDeviceToHost);
  printf("dot = %g\n", c);
  return c != 4096;
}
