// Counts into shared bins that were never set to zero.
#include <stdio.h>
#define BINS 32
__global__ void histogram(const int* in, int* out) {
  __shared__ int bins[BINS];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&bins[in[i]], 1);  // blamed
  __syncthreads();
  if (threadIdx.x < BINS) atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}
int main() {
  int *in, *out;
  cudaMallocManaged(&in, 1024 * sizeof(int));
  cudaMallocManaged(&out, BINS * sizeof(int));
  for (int i = 0; i < 1024; i++) in[i] = i % BINS;
  cudaMemset(out, 0, BINS * sizeof(int));
  histogram<<<8, 128>>>(in, out);
  cudaDeviceSynchronize();
  for (int b = 0; b < BINS; b++)
    if (out[b] != 32) return 1;
  return 0;
}
