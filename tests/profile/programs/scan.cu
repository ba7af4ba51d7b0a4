// Blelloch's scan of each block's part, whose strides conflict in the banks.
#include "inputs.h"

__global__ void scan(const float* in, float* out) {
  __shared__ float tree[1024];
  const int id = threadIdx.x, base = blockIdx.x * 1024;
  tree[2 * id] = in[base + 2 * id];
  tree[2 * id + 1] = in[base + 2 * id + 1];
  int step = 1;
  for (int active = 512; active > 0; active /= 2, step *= 2) {
    __syncthreads();
    if (id < active) tree[step * (2 * id + 2) - 1] += tree[step * (2 * id + 1) - 1];
  }
  if (id == 0) tree[1023] = 0;
  for (int active = 1; active < 1024; active *= 2) {
    step /= 2;
    __syncthreads();
    if (id < active) {
      int left = step * (2 * id + 1) - 1, right = left + step;
      float held = tree[left];
      tree[left] = tree[right];
      tree[right] += held;
    }
  }
  __syncthreads();
  out[base + 2 * id] = tree[2 * id];
  out[base + 2 * id + 1] = tree[2 * id + 1];
}

int main() {
  const int blocks = 500;
  scan<<<blocks, 512>>>(random_array<float>(1024 * blocks), random_array<float>(1024 * blocks));
  return finish();
}
