// Each block sums its products in shared memory, and its last warp ends with shuffles.
#include "../programs/inputs.h"

__global__ void dot(const float* x, const float* y, float* total, int n) {
  __shared__ float cache[512];
  const int id = threadIdx.x;
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + id; i < n; i += gridDim.x * blockDim.x) sum += x[i] * y[i];
  cache[id] = sum;
  __syncthreads();
  for (int half = blockDim.x / 2; half >= 32; half /= 2) {
    if (id < half) cache[id] += cache[id + half];
    __syncthreads();
  }
  if (id >= 32) return;
  sum = cache[id];
  for (int by = 16; by > 0; by /= 2) sum += __shfl_xor_sync(~0U, sum, by);
  if (id == 0) atomicAdd(total, sum);
}

int main() {
  const int n = 777777;
  dot<<<96, 512>>>(random_array<float>(n), random_array<float>(n), random_array<float>(1), n);
  return finish();
}
