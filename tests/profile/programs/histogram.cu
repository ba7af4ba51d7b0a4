// Counts bytes with atomics on shared bins.
#include "inputs.h"

__global__ void count_bytes(const unsigned char* text, int n, unsigned* counts) {
  __shared__ unsigned bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    atomicAdd(&bins[text[i]], 1);
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]);
}

int main() {
  const int n = 2000000;
  count_bytes<<<120, 256>>>(random_array<unsigned char>(n, 256), n, random_array<unsigned>(256));
  return finish();
}
