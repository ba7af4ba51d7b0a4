// Hillis and Steele's scan, between two buffers.
#include "../programs/inputs.h"

__global__ void running_sums(const int* in, int* out, int n) {
  __shared__ int buffers[2][256];
  const int id = threadIdx.x, i = blockIdx.x * 256 + id;
  int from = 0;
  buffers[0][id] = i < n ? in[i] : 0;
  __syncthreads();
  for (int by = 1; by < 256; by *= 2, from = 1 - from) {
    int value = buffers[from][id];
    if (id >= by) value += buffers[from][id - by];
    buffers[1 - from][id] = value;
    __syncthreads();
  }
  if (i < n) out[i] = buffers[from][id];
}

int main() {
  const int n = 300001;
  running_sums<<<(n + 255) / 256, 256>>>(random_array<int>(n), random_array<int>(n), n);
  return finish();
}
