// Scans in a single pass, each block waiting on a flag for the one before it.
#include <stdio.h>
#define SECTION 64
#define BLOCKS 12
__device__ int counter, flags[BLOCKS + 1];
__device__ volatile int carry[BLOCKS + 1];
__global__ void scan(int* X) {
  __shared__ int XY[SECTION], bid, prev;
  if (threadIdx.x == 0) bid = atomicAdd(&counter, 1);
  __syncthreads();
  int i = bid * SECTION + threadIdx.x;
  XY[threadIdx.x] = X[i];
  for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
    __syncthreads();
    int temp;
    if (threadIdx.x >= stride) temp = XY[threadIdx.x] + XY[threadIdx.x - stride];
    __syncthreads();
    if (threadIdx.x >= stride) XY[threadIdx.x] = temp;
  }
  __syncthreads();
  if (threadIdx.x == 0) {
    while (bid > 0 && atomicAdd(&flags[bid], 0) == 0) {
    }
    __threadfence();
    prev = carry[bid];
    carry[bid + 1] = prev + XY[SECTION - 1];
    __threadfence();
    atomicAdd(&flags[bid + 1], 1);
  }
  __syncthreads();
  X[i] = XY[threadIdx.x] + prev;
}
int main() {
  int h[SECTION * BLOCKS], *d;
  for (int& x : h) x = 1;
  cudaMalloc((void**)&d, sizeof h);
  cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
  scan<<<BLOCKS, SECTION>>>(d);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  for (int i = 0; i < SECTION * BLOCKS; i++)
    if (h[i] != i + 1) return 1;
  printf("scan ok\n");
}
