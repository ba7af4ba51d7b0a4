// Sums in shared memory, by neighbours and then by halves.
#include "inputs.h"

__global__ void by_neighbours(const int* in, int* sums, int n) {
  extern __shared__ int part[];
  unsigned id = threadIdx.x, i = blockIdx.x * blockDim.x + id;
  part[id] = i < n ? in[i] : 0;
  __syncthreads();
  for (unsigned s = 1; s < blockDim.x; s *= 2) {
    unsigned at = 2 * s * id;
    if (at < blockDim.x) part[at] += part[at + s];
    __syncthreads();
  }
  if (id == 0) sums[blockIdx.x] = part[0];
}

__global__ void by_halves(const int* in, int* sums, int n) {
  __shared__ int part[256];
  int sum = 0;
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += 256 * gridDim.x) sum += in[i];
  part[threadIdx.x] = sum;
  __syncthreads();
  for (int s = 128; s > 0; s >>= 1) {
    if (threadIdx.x < s) part[threadIdx.x] += part[threadIdx.x + s];
    __syncthreads();
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = part[0];
}

int main() {
  const int n = 1000003, blocks = (n + 511) / 512;
  int *in = random_array<int>(n), *sums = random_array<int>(blocks);
  by_neighbours<<<blocks, 512, 512 * sizeof(int)>>>(in, sums, n);
  by_halves<<<300, 256>>>(in, sums, n);
  return finish();
}
