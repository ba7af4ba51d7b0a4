// Reads a pinned buffer before the asynchronous copy into it has been waited for.
#include <stdio.h>
__global__ void iota(int* p) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  p[i] = i;
}
int main(void) {
  int *h, *d, bad = 0;
  cudaStream_t s;
  cudaStreamCreate(&s);
  cudaMallocHost(&h, 4096);
  cudaMalloc(&d, 4096);
  iota<<<4, 256, 0, s>>>(d);
  cudaMemcpyAsync(h, d, 4096, cudaMemcpyDeviceToHost, s);
  for (int i = 0; i < 1024; i++) bad += h[i] != i;  // blamed
  cudaStreamSynchronize(s);
  printf("%d wrong\n", bad);
  cudaStreamDestroy(s);
  cudaFreeHost(h);
  cudaFree(d);
  return bad != 0;
}
